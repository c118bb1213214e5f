# Study 2's prompts. The same keys in params.yaml or a preset replace these.
search:
  writing:
    prompts:
      system: You answer questions accurately and completely.
      search: "Searched for: {query}\n"
      passage: "Passage {number} ({title}): {text}"
      decide:
        user: "Question: {question}\nAnswer: {answer}\n\nIs this answer complete? Say Yes or No."
        start: "Complete:"
      query:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\n\nWrite a short search query for what is still unknown."
        start: "Search query:"
      reflect:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\nSearch query: {query}\n\nDid the search find what the answer needs next? Say Yes or No."
        start: "Helpful:"
      critique:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\nSearch query: {query}\n\nSay what these passages leave out."
        start: "The passages do not say"
      rewrite:
        user: "Question: {question}\nThe search \"{query}\" did not find {critique}.\n\nWrite a better short search query."
        start: "Search query:"
      cite:
        user: "{passages}\n\nStatement: {sentence}\n\nWhich passages support the statement?"
        start: "The statement is supported by Passage"
      write:
        asqa:
          user: "{passages}\n\n{searches}Question: {question}\n\nAnswer with facts from the passages. The question may have several right answers; give each in a sentence."
          start: "Answer: {answer}"
        qampari:
          user: "{passages}\n\n{searches}Question: {question}\n\nList the answers that the passages give, separated by commas."
          start: "Answers: {answer}"
        eli5:
          user: "{passages}\n\n{searches}Question: {question}\n\nExplain the answer simply, with facts from the passages."
          start: "Answer: {answer}"
      recall:
        asqa:
          user: "Question: {question}\n\nThe question may have several right answers; give each in a sentence."
          start: "Answer: {answer}"
        qampari:
          user: "Question: {question}\n\nList the answers, separated by commas."
          start: "Answers: {answer}"
        eli5:
          user: "Question: {question}\n\nExplain the answer simply."
          start: "Answer: {answer}"
    # Model-written, on invented things. Every method that writes a sentence is shown these first.
    demonstrations:
      asqa:
        - question: When did the Orvane bridge open?
          passages: &bridge
            Orvane bridge: It opened to walkers in 1904, and to trains in 1911.
            Orvane: The bridge is closed in gales, since its light deck sways.
          answer: The Orvane bridge opened to walkers in 1904. It opened to trains in 1911.
        - question: Who played Captain Rusk?
          passages: &actors
            Rusk (film): Ilse Marrow played the captain. The film was shot at night, to hide its cheap sets.
            Rusk (series): The series cast Tomas Venn as Captain Rusk.
          answer: Ilse Marrow played Captain Rusk in the film. Tomas Venn played Captain Rusk in the series.
        - question: Who won the Halden Cup in 1988?
          passages: &cup
            Halden Cup: Port Avel won the men's final of 1988. Finals are held in May, when the river is calm.
            Kessby Rowers: The club took the women's Halden Cup in 1988.
          answer: Port Avel won the men's Halden Cup in 1988. Kessby Rowers won the women's cup that year.
        - question: How deep is Lake Tirrel?
          passages: &lake
            Lake Tirrel: Fed by the Oss and the Wend, it is 40 metres deep on average.
            Tirrel trench: At 95 metres it is the lake's deepest point. Warm springs in it keep the lake free of ice.
          answer: Lake Tirrel is 40 metres deep on average. Its deepest point is 95 metres down.
      qampari:
        - {question: "Who may cross the Orvane bridge?", passages: *bridge, answer: "walkers, trains."}
        - {question: "Which actors played Captain Rusk?", passages: *actors, answer: "Ilse Marrow, Tomas Venn."}
        - {question: "Which clubs won the Halden Cup?", passages: *cup, answer: "Port Avel, Kessby Rowers."}
        - {question: "Which rivers feed Lake Tirrel?", passages: *lake, answer: "Oss, Wend."}
      eli5:
        - {question: "Why is the Orvane bridge sometimes shut?", passages: *bridge, answer: "Its deck is light. In a gale the deck sways, so the bridge is closed."}
        - {question: "Why is the Rusk film so dark?", passages: *actors, answer: "The film was shot at night. The dark hid its cheap sets."}
        - {question: "Why is the Halden Cup in May?", passages: *cup, answer: "The finals need calm water. The river is calm in May."}
        - {question: "Why does Lake Tirrel not freeze?", passages: *lake, answer: "There are warm springs in its trench. They keep the lake free of ice."}
  baseline_prompts:
    summary:
      user: "{passages}\n\nQuestion: {question}\n\nIn at most 50 words, sum up what the passage says on the question. If it says nothing on it, write: irrelevant."
      start: "Summary:"
    snippet:
      user: "{passages}\n\nQuestion: {question}\n\nCopy the words of the passage that answer the question. If there are none, write: irrelevant."
      start: "Extract:"
    wants_check:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nThese are summaries. Do you need to read a passage in full? Say Yes or No."
      start: "Read in full:"
    check:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nWhich passages do you need to read in full?"
      start: "I need Passage"
    wants_search:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nDo you need to search again before the next sentence? Say Yes or No."
      start: "Search again:"
    evidence:
      user: "Question: {question}\nAnswer so far: {answer}\nStatement: {sentence}\n\nWrite a short search query that would check the statement."
      start: "Search query:"
    select:
      user: "{passages}\n\nQuestion: {question}\n\nWhich sentences help to answer the question?"
      start: "The answer is in Sentence"
    plan:
      user: "{passages}\n\nQuestion: {question}\n\nWhich sentences belong together, and should come next in the answer?"
      start: "Next comes Sentence"
