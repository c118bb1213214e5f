# Whole trees on ASQA's development questions, on which every way of searching is replayed: docs/search-policies.md.
extends: citing-pilot
search:
  methods: [whole-tree, no-search, cite-first, oracle-reward, copy-passage, wrong-passage]
