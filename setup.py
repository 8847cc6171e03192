import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
VERSION = re.findall(r'VERSION = "(.+)"', (ROOT / "dance_plugins/settings.py").read_text())[0]
# The wheel carries these folders inside the package; see dance_plugins/storage/bundled.py.
BUNDLED = {
    f"dance_plugins._bundled.{folder.replace('/', '.')}": folder
    for folder in ("training_configs", "training_configs/parts", "fixtures/sample")
}

setup(
    name="dance-plugins",
    version=VERSION,
    description="Predict the connective that joins two clauses: an AllenNLP plugin",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    # 3.11.4 brought tarfile's extraction filters.
    python_requires=">=3.11.4,<3.13",
    packages=[*find_packages(include=["dance_plugins*"]), *BUNDLED],
    package_dir=BUNDLED,
    package_data={
        "": ["*.jsonnet", "*.libsonnet", "*.jsonl"],
        "dance_plugins": ["pretrained/*"],
        "dance_plugins.web": ["static/*"],
    },
    entry_points={"console_scripts": ["dance = dance_plugins.cli.main:main"]},
    # AllenNLP and benepar are not here: `dance setup` installs them without their pins.
    install_requires=[
        "fastapi",
        "filelock>=3.13",
        "markdown-it-py",
        "matplotlib>=3.7",
        "more-itertools",
        "nltk",
        "numpy",
        "overrides>=7",
        "psutil",
        "py3langid>=0.4",
        "python-docx",
        "scikit-learn",
        "scipy>=1.11",
        "spacy>=3.8,<3.9",
        "torch>=2.14",
        "torch-geometric>=2.8",
        "tqdm",
        "transformers==4.49.0",  # AllenNLP imports transformers.AdamW, which later ones lack.
        "uvicorn",
        # What the `allennlp` command imports when it starts.
        "base58",
        "cached-path",
        "dill",
        "fairscale",
        "h5py",
        "jsonnet",
        "lmdb",
        "pytest",
        "sentencepiece",
        "tensorboardX",
        "termcolor",
        "torchvision",
        # What benepar imports.
        "protobuf",
        "torch-struct",
    ],
    extras_require={
        "cluster": ["dask[distributed]"],
        "dev": [
            "dask[distributed]",
            "httpx2",
            "hypothesis",
            "mypy",
            "pytorch-tree-lstm==0.1.3",
            "ruff",
            "selenium",
        ],
    },
)
