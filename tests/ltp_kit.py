"""A real LTP model folder, small enough to learn a few trees by heart in seconds."""

import json
from functools import cache

import torch
from ltp_core.models.utils import instantiate
from paper_kit import HOME
from torch.nn.functional import cross_entropy
from transformers import BertTokenizer

# Words, tags, heads and labels, as LTP annotates them.
TREES = [
    ("他 的 回答 很 精彩 。", "r u v d a wp", "3 1 5 5 0 5", "ATT RAD SBV ADV HED WP"),
    ("他 叫 汤姆 去 拿 外衣 。", "r v nh v v n wp", "2 0 2 2 4 5 2", "SBV HED DBL VOB COO VOB WP"),
    (
        "鲜艳 的 花朵 图案 开 了 。",
        "a u n n v u wp",
        "3 1 4 5 0 5 5",
        "ATT RAD ATT SBV HED RAD WP",
    ),
    (
        "孩子 们 轻轻 地 把 门 关上 。",
        "n k d u p n v wp",
        "7 1 7 3 7 5 0 7",
        "SBV RAD ADV RAD ADV POB HED WP",
    ),
    (
        "高大 而 挺拔 的 松树 缓缓 摇动 。",
        "a c a u n d v wp",
        "5 3 1 1 7 7 0 7",
        "ATT LAD COO RAD SBV ADV HED WP",
    ),
    ("花朵 图案 开 了 。", "n n v u wp", "2 3 0 3 3", "ATT SBV HED RAD WP"),
    ("松树 很 多 。", "n d a wp", "3 3 0 3", "SBV ADV HED WP"),
]
SENTENCES = [words.replace(" ", "") for words, *_ in TREES]
TAGS = "a b c d e h i j k m n nd nh ni nl ns nt nz o p q r u v wp ws z".split()
LABELS = "SBV VOB IOB FOB DBL ATT ADV CMP COO POB LAD RAD HED WP".split()
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(SENTENCES)))]
WIDTH = 32


def part(target, **arguments):
    return {"_ltp_target_": f"ltp_core.models.{target}", **arguments}


def configuration():
    electra = {"model_type": "electra", "vocab_size": len(VOCABULARY), "num_hidden_layers": 1}
    electra |= {"embedding_size": WIDTH, "hidden_size": WIDTH, "intermediate_size": WIDTH}
    electra |= {"num_attention_heads": 2, "transformers_version": "4.21.1", "torchscript": False}
    tagger, sizes = "components.token.MLPTokenClassifier", {"input_size": WIDTH}
    biaffine = {**sizes, "arc_hidden_size": WIDTH, "rel_hidden_size": WIDTH}
    model = part(
        "ltp_model.LTPModule",
        backbone=part("utils.load_transformers", config=electra),
        processor={
            "cws": part("processor.TokenOnly"),
            "pos": part("processor.WordsOnly"),
            "dep": part("processor.WordsWithHead"),
        },
        heads={
            "cws": part(tagger, **sizes, num_labels=2),
            "pos": part(tagger, **sizes, num_labels=len(TAGS)),
            "dep": part("components.graph.BiaffineClassifier", **biaffine, num_labels=len(LABELS)),
        },
    )
    vocabularies = {"cws": ["I-W", "B-W"], "pos": TAGS, "dep": LABELS}
    return {"nerual": True, "vocabs": vocabularies, "model": model}


def loss(model, tokenizer, tree):
    words, tags, heads, labels = (each.split() for each in tree)
    inputs = tokenizer(["".join(words)], return_tensors="pt")
    begins = torch.tensor([int(n == 0) for word in words for n in range(len(word))])
    inputs["word_index"] = begins.nonzero().T
    inputs["word_attention_mask"] = torch.ones(1, len(words), dtype=torch.bool)
    cws, pos, dep = (model(task, **inputs) for task in ("cws", "pos", "dep"))
    heads = torch.tensor(list(map(int, heads)))
    relations = dep.rel_logits[0, torch.arange(len(words)) + 1, heads]
    return (
        cross_entropy(cws.logits[0], begins)
        + cross_entropy(pos.logits[0], torch.tensor(list(map(TAGS.index, tags))))
        + cross_entropy(dep.arc_logits[0, 1:], heads)
        + cross_entropy(relations, torch.tensor(list(map(LABELS.index, labels))))
    )


@cache
def ltp_folder():
    folder = HOME / "ltp@home"  # LTP's own loader would take this for a name and a revision
    tokenizer = BertTokenizer({token: number for number, token in enumerate(VOCABULARY)})
    tokenizer.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY), "utf-8")
    (folder / "config.json").write_text(json.dumps(configuration()))
    torch.manual_seed(0)
    model = instantiate(configuration()["model"]).eval()
    optimiser = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(40):
        optimiser.zero_grad()
        sum(loss(model, tokenizer, tree) for tree in TREES).backward()
        optimiser.step()
    old = {"backbone.embeddings.position_ids": torch.arange(512)[None]}
    torch.save(model.state_dict() | old, folder / "pytorch_model.bin")
    return folder
