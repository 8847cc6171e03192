"""A BiLSTM over padded batches, without packed sequences.

The fused CPU kernel does not accept packed sequences, and on a GPU, packing forces a
synchronization.
"""

import torch
from torch import Tensor, nn

# Larger groups waste more time on padding, and smaller groups make the matrix products small.
_ROWS_PER_GROUP = 32


def grouped_bilstm(lstm: nn.LSTM, words: Tensor, mask: Tensor) -> Tensor:
    """Run a one-layer `lstm` on (batch, length, dim) words, and return zeros at the padding.

    Rows of similar length run together. The backward direction runs forward over reversed rows, so
    the padding comes last in both directions and does not affect the output.
    """
    batch_size, width, _ = words.shape
    lengths, order = mask.sum(dim=1).sort()
    count = -(-batch_size // _ROWS_PER_GROUP)
    places: tuple[list[Tensor], list[Tensor]] = [], []
    for rows, sizes in zip(order.chunk(count), lengths.chunk(count), strict=True):
        steps = torch.arange(max(int(sizes[-1]), 1)).unsqueeze(1).expand(-1, len(rows))
        places[0].append(rows * width + steps)
        places[1].append(rows * width + torch.where(steps < sizes, sizes - 1 - steps, steps))
    directions = [
        _run(words.flatten(0, 1), groups, weights, lstm)
        for groups, weights in zip(places, lstm.all_weights, strict=True)
    ]
    return torch.cat(directions, dim=1).view(batch_size, width, -1) * mask.unsqueeze(2)


def padded_bilstm(lstm: nn.LSTM, words: Tensor, mask: Tensor) -> Tensor:
    """Compute the output of `grouped_bilstm` on a GPU, in one call of a batch-first `lstm`.

    No shape depends on the data. The call includes the batch twice: unchanged for the forward
    direction, and with the padding moved to the front for the backward direction. Neither direction
    then reads padding before a word.
    """
    width = words.size(1)
    steps, lengths = torch.arange(width, device=words.device), mask.sum(dim=1, keepdim=True)
    right_aligned = words.take_along_dim(((steps + lengths) % width).unsqueeze(2), dim=1)
    left, right = lstm(torch.cat([words, right_aligned]))[0].chunk(2)
    backward = right[..., lstm.hidden_size :]
    backward = backward.take_along_dim(((steps - lengths) % width).unsqueeze(2), dim=1)
    return torch.cat([left[..., : lstm.hidden_size], backward], dim=2) * mask.unsqueeze(2)


def _run(words: Tensor, groups: list[Tensor], weights: list[nn.Parameter], lstm: nn.LSTM) -> Tensor:
    """Run one direction. Each of `groups` is a (steps, rows) tensor of indices into `words`."""
    places = torch.cat([group.flatten() for group in groups])
    inputs = words.index_select(0, places).split([group.numel() for group in groups])
    outputs = []
    for group, vectors in zip(groups, inputs, strict=True):
        zeros = words.new_zeros(1, group.size(1), lstm.hidden_size)
        sequence = vectors.view(*group.shape, -1)
        options = lstm.bias, 1, 0.0, torch.is_grad_enabled(), False, False
        outputs.append(
            torch.lstm(sequence, (zeros, zeros), tuple(weights), *options)[0].flatten(0, 1)
        )
    return words.new_zeros(len(words), lstm.hidden_size).index_copy_(0, places, torch.cat(outputs))
