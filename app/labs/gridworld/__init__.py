"""Tabular methods on a grid that the student can redraw."""

from app.labs import Lab
from app.labs.gridworld.settings import ALGORITHMS, Settings

LAB = Lab(
    name="gridworld",
    title="Gridworld",
    question="How does reward spread, and why do algorithms learn different routes?",
    settings=Settings,
    look_for={
        "cliff": "Q-learning learns the shortest route, along the edge, and keeps falling off it "
        "while it explores. Put SARSA beside it to see a safer one.",
        "corridor": "Nothing changes until the goal is first reached. Then its reward creeps back, "
        "one cell an episode.",
        "maze": "The first episodes wander. Then value spreads back from the goal, but only along "
        "the routes that the agent has walked.",
        "windy": "The wind lifts the agent past the goal, so the best route overshoots and comes "
        "back from the right.",
        "four-by-three": "One move in five slips sideways. With a constant step size the values "
        "never stop jittering.",
        "frozen-lake": "Two moves in three slip. The best action often points away from the goal, "
        "to keep clear of the holes.",
        "four-rooms": "With one distant reward, the first success takes a long random walk through "
        "the doorways.",
    },
    labels={
        "mean_return": "Return, last 100 episodes",
        "greedy_path_length": "Greedy path, in moves",
        "start_value": "Learned value of the start",
        "optimal_start_value": "Optimal value of the start",
        "max_q_error": "Largest gap to Q*",
    },
    tries={
        "Q-learning beside SARSA": {"versus": "sarsa", "runs": 100},
        "Reward creeping back": {"world": "corridor", "epsilon": 0, "episodes": 12},
        "Value iteration, sweep by sweep": {"world": "maze", "algorithm": "value-iteration"},
        "Optimism as exploration": {"world": "maze", "initial_q": 1, "epsilon": 0},
        "Which α and ε suit SARSA?": {"algorithm": "sarsa", "sweep": "alpha-epsilon"},
        "A rule that blows up": {"rule": "q - alpha * (r + gamma * best_next - q)"},
    },
    warm_up=[{"algorithm": name, "runs": 1, "episodes": 1} for name in ALGORITHMS],
    order=0,
)
