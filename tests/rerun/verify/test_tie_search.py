"""A whole tree meets some 60 near ties, and a few of them go the other way on any second run."""

from itertools import product
from random import Random

from citeaudit.engines.base import Reply, Request, Runtime, call_digest
from citeaudit.engines.call_cache import CallCache
from citeaudit.engines.near_ties import NearTies, Place
from citeaudit.files import seed_from
from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.search.tree.replay import node_name
from citeaudit.rerun.verify.differences import differing_pieces
from citeaudit.rerun.verify.tie_search import TieSearch
from citeaudit.stats.samples import COUNT, collect
from hypothesis import given, settings
from hypothesis import strategies as st

NODES = [address for depth in (1, 2, 3) for address in product(range(3), repeat=depth)]


def grown(ties, otherwise=()):
    """Each node is one token, which depends on its parent's. Tokens 1 and 2 are close, and 3 is not."""

    def generate(requests):
        [request] = requests
        gaps = {token: Random(seed_from(request.seed, token)).random() * ties.tolerance for token in (1, 2)}
        return [Reply(token_ids=[ties.decide(Place(call_digest(request), ()), 0, gaps)])]

    digests, calls = {(): 0}, CallCache("a model", Runtime(ties=ties))
    for address in NODES:
        request = Request([], 1, seed=seed_from(address, digests[address[:-1]]), origin=node_name(address))
        [reply] = calls.through([request], generate, Reply)
        token = dict(otherwise).get(address, reply.token_ids[0])
        digests[address] = seed_from(request.seed, token) % 2**32
    views = {node_name(one): collect([{"q": {"digest": digests[one]}}], {"digest": COUNT}) for one in NODES}
    return Scored("search", "search", Labels("asqa"), views, {})


def tries_for(stored):
    """Up to the first that gives the stored tree."""
    search, tries = TieSearch("q", NearTies(1e-3), lambda _, ties: grown(ties)), []
    for turned, again in search.tries(stored):
        tries.append(None if differing_pieces(stored, again, "q") else turned)
        if tries[-1] is not None:
            break
    return tries


@settings(max_examples=15)
@given(st.dictionaries(st.sampled_from(NODES), st.sampled_from([1, 2]), max_size=5))
def test_each_turned_node_is_found_within_two_tries_of_78_ties(otherwise):
    tries = tries_for(grown(NearTies(1e-3), otherwise))
    assert sorted(tie.token for tie in tries[-1]) == sorted(otherwise.values())
    assert len(tries) <= 1 + 2 * len(otherwise)


def test_a_node_that_no_tie_explains_is_not_accepted():
    assert not any(tries_for(grown(NearTies(1e-3), {(1, 0): 3})))
