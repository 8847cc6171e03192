"""Schedules the evaluation of a batch of trees one level at a time, deepest level first."""

from typing import NamedTuple

import torch
from torch import Tensor


class Level(NamedTuple):
    """The inner nodes at one depth of all trees, and their children.

    The children are the inner nodes of the level before, followed by `num_leaves` leaves.
    """

    num_parents: int
    num_leaves: int
    parents: Tensor
    """For each child, its parent's position in this level."""
    max_children: int


class TreeSchedule(NamedTuple):
    """`leaves` and `inner` are rows of the flattened batch, in the order that `levels` use them."""

    leaves: Tensor
    inner: Tensor
    levels: list[Level]
    parents: Tensor
    """For the children of all levels in turn, the parent's position in `inner`."""
    num_lone_words: int
    """The number of single-word trees. Their words come last in `leaves`."""
    roots: Tensor
    """For each tree, its root's position among the last level's nodes and the lone words."""


def schedule_trees(heads: Tensor, depths: Tensor, mask: Tensor) -> TreeSchedule:
    """Plan the evaluation of (batch, length) trees, whose roots are their own heads.

    Nodes are grouped by depth instead of height, so all the children of a level are in the previous
    level, and no level reads or writes a tensor for the whole batch. The sizes of all levels are
    copied from the device in one transfer.
    """
    batch_size, length = heads.shape
    rows = torch.arange(batch_size * length, device=heads.device)
    parents = (heads + rows[::length].unsqueeze(1)).flatten()
    depths, mask = depths.flatten(), mask.flatten()
    num_children = torch.zeros_like(rows).index_add_(0, parents, (mask & (depths > 0)).long())

    # Group 2k holds the inner nodes k levels above the deepest possible, and 2k + 1 its leaves.
    padding = 2 * length
    groups = torch.where(mask, 2 * (length - 1 - depths) + (num_children == 0), padding)
    order = groups.argsort(stable=True)
    sizes = rows.new_zeros(padding + 1).index_add_(0, groups, torch.ones_like(rows))
    widest = rows.new_zeros(padding + 1).scatter_reduce_(0, groups, num_children, "amax")
    rank = torch.empty_like(rows).scatter_(0, order, rows)
    position = rank - (sizes.cumsum(0) - sizes)[groups]  # Within the node's group.
    ordered_parents = parents[order]
    inner_position = (num_children > 0)[order].cumsum(0)[rank] - 1
    size_of, widest_of = torch.stack([sizes, widest]).tolist()

    members, parents_of = order.split(size_of), position[ordered_parents].split(size_of)
    levels = [
        Level(
            num_parents=size_of[group],
            num_leaves=size_of[group - 1],
            parents=torch.cat(parents_of[group - 2 : group]),
            max_children=widest_of[group],
        )
        for group in range(2, padding, 2)
        if size_of[group]
    ]
    return TreeSchedule(
        leaves=torch.cat(members[1:padding:2]),
        inner=torch.cat(members[0:padding:2]),
        levels=levels,
        parents=inner_position[ordered_parents[: sum(size_of[: padding - 2])]],
        num_lone_words=size_of[padding - 1],
        roots=torch.cat(members[padding - 2 : padding]).argsort(),
    )
