extends: asqa-rewards
search: {methods: [no-reflection]}
