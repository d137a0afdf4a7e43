"""What was computed beforehand for a set of rules, and the belief that an instant hint affords."""

from dataclasses import dataclass
from functools import lru_cache

from cinco.core.tables import TableFile
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.players.files import critic_network, table_of, value_network
from cinco.strategy.players.network import Network
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import network_policy
from cinco.strategy.search.action_table import ActionTable, action_table
from cinco.strategy.search.beliefs import Particles, possible_worlds
from cinco.strategy.search.evidence import evidence_in

# The filter's work is particles times moves, so a longer history gets fewer particles.
_STEPS = 22_000
_FEWEST_WORLDS = 600
_MOST_WORLDS = 3000
_MOST_BORROWED_WORLDS = 2000  # each of which costs the replay of a deal
# A surprising move may leave too few particles to trust, and the filter is then run with more.
_FEWEST_SURVIVORS = 40
_MORE_AFTER_A_SURPRISE = 5


@dataclass(frozen=True, eq=False)
class Knowledge:
    """El Cuervo's policy, and whatever else was trained with it.

    The modes and house rules have the policy alone, and only `own_turn` has a critic.
    """

    policy: Policy
    value_network: Network | None = None
    action_table: ActionTable | None = None
    critic: Network | None = None


def knowledge_of(rules: Rules) -> Knowledge:
    """Return the knowledge for some rules. The same files give the very same object."""
    has_tables = not (rules.has_extras or rules.house_changes)
    values = table_of("values", rules) if has_tables else None
    return _knowledge_in(table_of("cuervo", rules), values, rules)


@lru_cache(maxsize=32)
def _knowledge_in(cuervo: TableFile, values: TableFile | None, rules: Rules) -> Knowledge:
    policy = network_policy(cuervo, rules)
    if values is None:
        return Knowledge(policy)
    return Knowledge(policy, value_network(cuervo), action_table(values), critic_network(cuervo))


@lru_cache(maxsize=8)  # a hint's explanation asks again; a server's many hints do not keep theirs
def belief_in(view: View, knowledge: Knowledge, times: int) -> Particles:
    """Return the worlds behind a view: as many as an instant hint affords, or `times` that."""
    evidence = evidence_in(view)
    affordable = _STEPS // (len(evidence.history) + 1)
    most = _MOST_BORROWED_WORLDS if evidence.has_past else _MOST_WORLDS
    worlds = min(max(affordable, _FEWEST_WORLDS), most)
    belief = possible_worlds(evidence, knowledge.policy, times * worlds, 0)
    if belief.survivors < _FEWEST_SURVIVORS and times < _MORE_AFTER_A_SURPRISE:
        return possible_worlds(evidence, knowledge.policy, _MORE_AFTER_A_SURPRISE * worlds, 0)
    return belief
