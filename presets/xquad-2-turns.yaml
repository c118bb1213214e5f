extends: xquad-0-turns
guided: {turns: [2]}
