"""Small models with seeded random weights, built from a config. They need no download."""

import torch
import transformers
from common import ROOT
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

_SPECIAL = ["<pad>", "<|im_start|>", "<|im_end|>"]
_IDS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
_CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_LABELS = {"id2label": {0: "entailment", 1: "neutral", 2: "contradiction"}}
_SIZES = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
_BART_SIZES = {"layers": 2, "attention_heads": 4, "ffn_dim": 128}
JUDGES = ("deberta", "bart", "t5")


def _tokenizer(for_chat):
    """Byte-level BPE, as SmolLM2's is, learnt from the bundled sample."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1024, special_tokens=_SPECIAL, initial_alphabet=pre_tokenizers.ByteLevel.alphabet()
    )
    tokenizer.train([str(path) for path in sorted((ROOT / "data/sample").glob("*.json"))], trainer)
    if not for_chat:
        tokenizer.post_processor = processors.TemplateProcessing(
            single="$A <|im_end|>", pair="$A <|im_end|> $B <|im_end|>", special_tokens=[("<|im_end|>", 2)]
        )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token="<pad>",
        bos_token="<|im_start|>",
        eos_token="<|im_end|>",
        chat_template=_CHAT_TEMPLATE,
        model_input_names=["input_ids", "attention_mask"],
    )


def _model(kind, **shared):
    # Weights wider than usual give outputs that depend on the input, with few near ties.
    if kind == "llama":
        # Fewer key heads than query heads, as in the models whose text cuDNN's attention spoils.
        options = {"num_key_value_heads": 2, "max_position_embeddings": 8192, "initializer_range": 0.08}
        return transformers.LlamaForCausalLM(transformers.LlamaConfig(**_SIZES, **options, **shared))
    if kind == "deberta":
        options = {"relative_attention": True, "pooler_hidden_size": 128, "initializer_range": 0.08}
        config = transformers.DebertaV2Config(**_SIZES, **options, **_LABELS, **shared)
        return transformers.DebertaV2ForSequenceClassification(config)
    if kind == "bart":
        sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in _BART_SIZES.items()}
        config = transformers.BartConfig(d_model=128, init_std=0.08, **sizes, **_LABELS, **shared)
        return transformers.BartForSequenceClassification(config)
    config = transformers.T5Config(d_model=64, d_ff=128, num_layers=2, num_heads=4, decoder_start_token_id=0, **shared)
    return transformers.T5ForConditionalGeneration(config)


def tiny_model(kind, folder, seed=0):
    """Writes a `llama`, or one of the JUDGES, in 16 bits as most checkpoints are. Gives its name."""
    torch.manual_seed(seed)
    tokenizer, path = _tokenizer(for_chat=kind == "llama"), folder / f"tiny-{kind}-{seed}"
    _model(kind, vocab_size=len(tokenizer), **_IDS).to(torch.bfloat16).save_pretrained(path)
    tokenizer.save_pretrained(path)
    return str(path)
