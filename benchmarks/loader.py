"""The memory that the loader takes for a parsed and indexed pair.

python -m benchmarks.loader books5/train
"""

import argparse
import gc
import tracemalloc
from collections.abc import Sequence

from allennlp.data import Vocabulary

from dance_plugins.data.graph_indexers import GRAPH_KEY, AnchorGraphIndexer
from dance_plugins.data.pair_loader import PairLoader
from dance_plugins.data.pair_reader import PairReader
from dance_plugins.data.tokenizers import ParsedClauseTokenizer
from dance_plugins.data.word_vectors import WordVectorIndexer


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data_path")
    arguments = parser.parse_args(argv)
    reader = PairReader(
        ParsedClauseTokenizer(), {"words": WordVectorIndexer(), GRAPH_KEY: AnchorGraphIndexer()}
    )
    reader.text_to_instance("The parser is loaded.", "It is not counted.")

    vocab = Vocabulary.from_instances(reader.read(arguments.data_path))

    tracemalloc.start()
    loader = PairLoader(reader, arguments.data_path, batch_size=1)
    loader.index_with(vocab)
    gc.collect()
    kept, peak = (size / len(loader) / 1000 for size in tracemalloc.get_traced_memory())
    tracemalloc.stop()
    print(f"{len(loader):,} pairs: {kept:.2f} KB a pair is kept, and {peak:.2f} at the peak")


if __name__ == "__main__":
    main()
