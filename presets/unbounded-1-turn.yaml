extends: unbounded-2-turns
guided: {turns: [1]}
