# The paper's claims about Outlines, on enough questions to show that two shares are within 5 points.
extends: conformance
guided:
  conformance: {tokenizers: [Qwen, Llama-3], questions: 200, backends: [outlines], optional_field: true}
