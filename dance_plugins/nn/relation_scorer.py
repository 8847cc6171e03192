"""The network that scores the candidates of one passage: their senses and their arguments."""

import torch
from torch import Tensor, nn

_IMPLICIT_STATE_SCALE = 0.2


class RelationScorer(nn.Module):
    """Reads a passage of `n` words with `k` candidates, without a batch dimension.

    A BiLSTM runs over the projected input states and the embedded features of the parse. A
    candidate is represented by its own words, the heads of its likely arguments, and the means of
    those arguments. Connectives and sentence boundaries have separate classifiers. An argument is
    a span, scored by its first word, its last word and its members.
    """

    _relative_offsets: Tensor

    def __init__(
        self,
        state_shape: tuple[int, int],
        blank_scores: int,
        feature_buckets: int,
        relative_shape: tuple[int, int],
        num_senses: int,
        num_connectives: int,
        hidden_dim: int,
        dropout: float,
    ) -> None:
        super().__init__()
        layers, state_dim = state_shape
        feature_dim = hidden_dim // 4
        self.dropout = nn.Dropout(dropout)
        self.layer_weights = nn.Parameter(torch.zeros(2, layers, 1, 1))
        self.word_projection = nn.Linear(state_dim, hidden_dim)
        self.features = nn.Embedding(feature_buckets, feature_dim, padding_idx=0)
        nn.init.zeros_(self.features.weight)  # A feature that training never saw adds nothing.
        self.lstm = nn.LSTM(hidden_dim + feature_dim, hidden_dim // 2, bidirectional=True)
        self.candidate = nn.Sequential(
            nn.Linear(6 * hidden_dim + feature_dim, hidden_dim), nn.GELU()
        )
        self.explicit = nn.Linear(hidden_dim + feature_dim, num_senses + 1)
        self.explicit_state = nn.Linear(state_dim, num_senses + 1, bias=False)
        self.implicit = nn.Linear(
            feature_dim + 3 * state_dim + blank_scores, num_senses + 1 + num_connectives
        )
        nn.init.zeros_(self.implicit.weight)
        self.num_senses = num_senses
        count, values = relative_shape
        self.register_buffer("_relative_offsets", torch.arange(count) * values, persistent=False)
        self.relative = nn.Embedding(count * values, hidden_dim // 2)
        nn.init.normal_(self.relative.weight, std=0.1)
        self.argument_word = nn.Linear(3 * hidden_dim + feature_dim, hidden_dim // 2)
        self.argument_candidate = nn.Linear(hidden_dim, hidden_dim // 2)
        self.argument = nn.Sequential(
            nn.ReLU(),
            nn.Linear(hidden_dim // 2, hidden_dim // 2),
            nn.ReLU(),
            nn.Linear(hidden_dim // 2, 6),
        )

    def forward(
        self,
        states: Tensor,  # (layers, pieces, state_dim)
        blank_scores: Tensor,  # (k, blank_scores): how well some words fill each blank
        word_states: Tensor,  # (n,): each word's position in `states`
        word_features: Tensor,  # (n, features)
        is_boundary: Tensor,  # (k,)
        candidate_states: Tensor,  # (k,): the position of each blank, or of the first word
        candidate_features: Tensor,  # (k, features)
        anchors: Tensor,  # (k, 8): four words, and the start and end of both likely arguments
        relative: Tensor,  # (k, n, relative features)
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the fields of `relations.decoding.Scores`."""
        for_words, for_boundaries = (self.layer_weights.softmax(dim=1) * states).sum(dim=1)
        parse = self.features(word_features).sum(dim=1)
        projected = self.word_projection(self.dropout(for_words[word_states]))
        words = projected + self.lstm(torch.cat([projected, parse], dim=1).unsqueeze(1))[0][:, 0]
        words = self.dropout(words)  # (n, hidden_dim)

        positions = torch.arange(words.size(0), device=words.device)
        sides = anchors[:, 4:].reshape(-1, 2, 2, 1)
        members = ((positions >= sides[:, :, 0]) & (positions < sides[:, :, 1])).to(words.dtype)
        means = members / members.sum(dim=2, keepdim=True).clamp(min=1)  # (k, 2, n)
        features = self.dropout(self.features(candidate_features)).sum(dim=1)
        parts = [words[anchors[:, :4]].flatten(1), (means @ words).flatten(1), features]
        candidates = self.dropout(self.candidate(torch.cat(parts, dim=1)))  # (k, hidden_dim)

        explicit = self.explicit(torch.cat([candidates, features], dim=1))
        explicit = explicit + self.explicit_state(self.dropout(for_words[candidate_states]))
        around = [
            for_boundaries[candidate_states],
            (means @ for_boundaries[word_states]).flatten(1),
        ]
        # Implicit relations are scarce in training, so this high-dimensional input is scaled down.
        around = self.dropout(torch.cat(around, dim=1)) * _IMPLICIT_STATE_SCALE
        implicit = self.implicit(torch.cat([features, around, blank_scores], dim=1))
        senses = torch.where(
            is_boundary.unsqueeze(1) > 0, implicit[:, : self.num_senses + 1], explicit
        )

        padded = nn.functional.pad(words, (0, 0, 1, 1))
        neighbourhood = torch.cat([padded[:-2], words, padded[2:], parse], dim=1)
        hidden = self.argument_word(neighbourhood) + self.argument_candidate(candidates)[:, None]
        hidden = hidden + self.relative(relative + self._relative_offsets).sum(dim=2)
        arguments = self.argument(hidden).unflatten(2, (2, 3))  # (k, n, 2, 3)
        return senses, implicit[:, self.num_senses + 1 :], arguments


def span_losses(scores: Tensor, edges: Tensor) -> Tensor:
    """Return the negative log-probability of each gold span among all possible spans.

    `scores` has the shape (spans, n, 3), and scores each word as the span's first word, as its last
    word and as a member. `edges` has the shape (spans, 2), and holds the positions of the first and
    last words.
    """
    as_first, as_last, as_member = scores.unbind(dim=2)
    totals = as_member.cumsum(dim=1)
    opening, closing = as_first - totals + as_member, as_last + totals
    log_total = (opening.logcumsumexp(dim=1) + closing).logsumexp(dim=1)
    gold = opening.gather(1, edges[:, :1]) + closing.gather(1, edges[:, 1:])
    return log_total - gold.squeeze(1)
