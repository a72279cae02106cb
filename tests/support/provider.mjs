// npm's oidc-provider on loopback. It prints its address, and stops when its input closes.
// Its development pages take any login. /people sets the claims that a login will have.

import { createServer } from "node:http";
import Provider from "oidc-provider";

const client = { redirect_uris: [process.argv[2]] };
const client_secret = "a secret+with/signs";
const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const people = new Map();
  const provider = new Provider(issuer, {
    clients: [
      { ...client, client_id: "qtutor", client_secret },
      { ...client, client_id: "posting", client_secret, token_endpoint_auth_method: "client_secret_post" },
      { ...client, client_id: "public", token_endpoint_auth_method: "none" },
    ],
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name", "preferred_username"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
  });
  const handle = provider.callback();
  server.on("request", (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (pathname !== "/people") return handle(request, response);
    people.set(searchParams.get("sub"), JSON.parse(searchParams.get("claims")));
    response.end();
  });
  console.log(`serving ${issuer}`);
});
process.stdin.on("end", () => process.exit()).resume();
