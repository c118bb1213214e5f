# Written by citeaudit. Commit it with params.yaml.
quick:
  data:
    data/sample/asqa.json: 4a227a452971ee3aeef14cd1211459f1b95f5097288179f5a8eeda3292bdb242
    data/sample/guided.json: 58080dc282016cd0826d4cf4977969e23d22b102d218231d006ad5b88ec5077f
  generation:
    causes: '1'
    guided: '1'
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
real:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
    eli5_first_100_examples.json: 097c8482cbf4f4b31097388162e7be39152eebecb3c849293c37b3710a3f8243
    musique_train.json: bca674746844637f5c68408a96b67bc0542d98e7c53715f3acafe144bd5e4ff4
    qa_benchmark_gold.csv: d76827c2677b218f196b73f70a32b80b1d9277ecbbf75417723e505736d0b5b1
    qampari_first_100_examples.json: 4382a4d05f60cc6964c939fd7b6dc202e26e38397da1f739c851bb9cc8e94ad9
  generation:
    causes: '1'
    guided: '1'
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
development:
  data:
    data/sample/asqa.json: 4a227a452971ee3aeef14cd1211459f1b95f5097288179f5a8eeda3292bdb242
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
judges:
  data:
    wice_claim_test.jsonl: 234bb8c2ca4511ca078e49e07c895a2db61a581d03237e7e1ecb7c48c8510a3e
  generation:
    calibration: '1'
  libraries:
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    cross-encoder/nli-deberta-v3-small: fa2804872c3b4bd748f38c0185cc85775361e735
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
    google/flan-t5-base: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
search-development:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
baselines:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
ratings:
  data:
    human_eval_utility_completed.json: 1d84b8a96a4ff29dc0678b35e33ea535e9f22d2313a212e41c4ce06d7a58e5ff
  generation:
    ratings: '1'
  libraries:
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
guided-development:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    guided: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
guided-pilot:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    guided: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
xquad-0-turns:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
xquad-1-turn:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
xquad-2-turns:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
sample-replies:
  data:
    data/sample/guided.json: 58080dc282016cd0826d4cf4977969e23d22b102d218231d006ad5b88ec5077f
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
search-pilot:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
search-pilot-large:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
asqa-1:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
asqa-2:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
asqa-3:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
asqa-4:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
asqa-rewards:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
asqa-no-reflection:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
conformance:
  data:
    qwen.tiktoken: b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186
    tokenizer.model: 82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
    xquad.tr.json: 92179a564774b7696100d144c1e10870d0a966b6fccbdd254a65b9d2ab1971cc
  generation:
    conformance: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
unbounded-2-turns:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
unbounded-0-turns:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
unbounded-1-turn:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
plain-examples:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
unbounded-pilot:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    llguidance: 1.9.1
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
conformance-outlines:
  data:
    qwen.tiktoken: b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186
    tokenizer.model: 82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
    xquad.tr.json: 92179a564774b7696100d144c1e10870d0a966b6fccbdd254a65b9d2ab1971cc
  generation:
    conformance: '1'
  libraries:
    bm25s: 0.3.17
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    transformers: 5.27.1
citing-pilot:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
hotpotqa-0-turns:
  data:
    hotpotqa_train.json: 6c0e2689d03c94b3bb4d5f94ed806ea4f4eb4f46c12132f8e91df774ad5c5a22
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
hotpotqa-2-turns:
  data:
    hotpotqa_train.json: 6c0e2689d03c94b3bb4d5f94ed806ea4f4eb4f46c12132f8e91df774ad5c5a22
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
hotpotqa-pilot:
  data:
    musique_train.json: bca674746844637f5c68408a96b67bc0542d98e7c53715f3acafe144bd5e4ff4
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
small-models-pilot:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
small-models-2-turns:
  data:
    xquad.en.json: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  generation:
    causes: '1'
    guided: '1'
  libraries:
    bm25s: 0.3.17
    lm-format-enforcer: 0.11.3
    outlines: 1.3.3
    outlines-core: 0.2.14
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
turkish-pilot:
  data:
    xquad.tr.json: 92179a564774b7696100d144c1e10870d0a966b6fccbdd254a65b9d2ab1971cc
  generation:
    guided: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
    xgrammar: 0.2.9
  models:
    HuggingFaceTB/SmolLM2-1.7B-Instruct: 31b70e2e869a7173562077fd711b654946d38674
trees-pilot:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
trees-1:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
trees-2:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
trees-3:
  data:
    asqa_first_100_examples.json: 88b01b3ccd339713cc5f74ddf7b56c5bf83aa8d17e5690dffe86a01ac70bcdc9
  generation:
    search: '1'
    verdicts: '1'
  libraries:
    bm25s: 0.3.17
    pysbd: 0.3.4
    tokenizers: 0.23.3
    torch: 2.13.0
    transformers: 5.27.1
  models:
    HuggingFaceTB/SmolLM2-135M: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    HuggingFaceTB/SmolLM2-135M-Instruct: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    HuggingFaceTB/SmolLM2-360M-Instruct: a10cc1512eabd3dde888204e902eca88bddb4951
    MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    facebook/bart-large-mnli: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce
