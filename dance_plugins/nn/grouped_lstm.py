"""A BiLSTM over padded batches, without packed sequences.

The CPU's fused kernel does not take packed sequences, and on a GPU packing waits for the device.
"""

import torch
from torch import Tensor, nn

# Fewer groups waste more on padding, and more of them make the products small.
_ROWS_A_GROUP = 32


def grouped_bilstm(lstm: nn.LSTM, words: Tensor, mask: Tensor) -> Tensor:
    """The output of a one-layer `lstm` for (batch, length, dim) words, with zeros at the padding.

    Rows of like length run together. The backward direction runs forward over reversed rows, so
    that in both directions the padding comes last, and changes nothing.
    """
    batch_size, width, _ = words.shape
    lengths, order = mask.sum(dim=1).sort()
    count = -(-batch_size // _ROWS_A_GROUP)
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
    """The same output for a GPU, in one call of a batch-first `lstm` whose shapes are all known.

    The batch is run twice over: as it is for the forward direction, and with its padding moved to
    the front for the backward direction. Neither direction then reads padding before a word.
    """
    width = words.size(1)
    steps, lengths = torch.arange(width, device=words.device), mask.sum(dim=1, keepdim=True)
    right_aligned = words.take_along_dim(((steps + lengths) % width).unsqueeze(2), dim=1)
    left, right = lstm(torch.cat([words, right_aligned]))[0].chunk(2)
    backward = right[..., lstm.hidden_size :]
    backward = backward.take_along_dim(((steps - lengths) % width).unsqueeze(2), dim=1)
    return torch.cat([left[..., : lstm.hidden_size], backward], dim=2) * mask.unsqueeze(2)


def _run(words: Tensor, groups: list[Tensor], weights: list[nn.Parameter], lstm: nn.LSTM) -> Tensor:
    """Each of `groups` holds (steps, rows) places in `words`."""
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
