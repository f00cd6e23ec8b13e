"""The order in which edits are tried, and the choice among those that pass."""

from collections.abc import Iterable, Set

from grader.engine.diagnosis.localization.edit_search import Repair
from grader.engine.diagnosis.localization.search_client import EditSite, Trace

_MAX_COST = 5
_UNSUSPECTED_COST = 3  # Added to the cost of an edit on a line that the intermediate values speak for.

type Line = tuple[str, int]  # A path and a line number.


def list_lines(trace: Trace, statement_indices: Iterable[int]) -> set[Line]:
    statements = [trace.statements[index] for index in statement_indices]
    return {(s.path, number) for s in statements for number in range(s.line_number, s.last_line_number + 1)}


def order_sites(
    sites: list[EditSite], suspect_lines: Set[Line], correct_lines: Set[Line], max_count: int
) -> list[EditSite]:
    """Return at most `max_count` sites, by adjusted cost."""

    def adjust_cost(site: EditSite) -> EditSite:
        line = site.path, site.line_number
        if line in suspect_lines or (not suspect_lines and line not in correct_lines):
            return site
        return site._replace(cost=site.cost + _UNSUSPECTED_COST)

    sites = sorted((site for site in map(adjust_cost, sites) if site.cost <= _MAX_COST), key=lambda site: site.cost)
    # Keep all edits of a cost or none, because an omitted edit could pass too, and disagree on the line.
    return sites if len(sites) <= max_count else [site for site in sites if site.cost < sites[max_count].cost]


def select_site(repairs: list[Repair], part_number: int) -> EditSite | None:
    """Return the likeliest edit that repairs a part, unless an equally likely one is on another line."""

    def rank_repair(repair: Repair) -> tuple[int, int]:
        return -len(repair.part_numbers), repair.site.cost

    candidates = [repair for repair in repairs if part_number in repair.part_numbers]
    best_rank = min(map(rank_repair, candidates), default=None)
    sites = [repair.site for repair in candidates if rank_repair(repair) == best_rank]
    return sites[0] if len({(site.path, site.line_number) for site in sites}) == 1 else None
