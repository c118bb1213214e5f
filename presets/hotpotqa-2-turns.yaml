extends: hotpotqa-0-turns
guided: {turns: [2]}
