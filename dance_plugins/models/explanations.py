"""Converts an anchor graph and its attention weights to JSON."""

from typing import Any

from allennlp.data import Token

from dance_plugins.data.tokenizers import ParsedToken, as_parsed
from dance_plugins.nn.anchor_gcn import ArcWeights

Edge = tuple[int, int, float]


def split_by_clause(arc_weights: ArcWeights, num_clauses: int) -> list[list[Edge]]:
    edges: list[list[Edge]] = [[] for _ in range(num_clauses)]
    for clause, attending, attended, weight in arc_weights.to_list():
        edges[clause].append((attending, attended, weight))
    return edges


def describe_clause(clause: list[Token], edges: list[Edge]) -> dict[str, Any]:
    tokens = as_parsed(clause)
    subject = next((i for i, token in enumerate(tokens) if token.is_subject), None)
    anchor = [i for i, token in enumerate(tokens) if token.in_anchor]
    return {
        "words": [token.text for token in tokens],
        "subject": None if subject is None else tokens[subject].text,
        "subject_position": subject,
        "anchor": [tokens[i].text for i in anchor],
        "anchor_positions": anchor,
        "attention": [
            {"from": i, "to": j, "relation": _relation(tokens, i, j), "weight": weight}
            for i, j, weight in sorted(edges)
        ],
    }


def _relation(tokens: list[ParsedToken], attending: int, attended: int) -> str:
    if attending == attended:
        return "self"
    return tokens[attended if tokens[attended].head == attending else attending].dep_
