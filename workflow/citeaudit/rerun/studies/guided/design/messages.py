"""Algorithm 1: the system prompt, n example turns, then the question under test."""

import json

from citeaudit.datasets.types import Question
from citeaudit.engines.base import Messages
from citeaudit.rerun.studies.guided.settings import Conversation
from citeaudit.scoring.replies.schema import written
from citeaudit.text import fill

_STAND_IN_WORDS = 20


def user_turn(question: Question, conversation: Conversation) -> str:
    template = conversation.passage or ("{id} {text}" if conversation.reply.tagged else "ID: {id}\n {text}")
    context = "\n".join(fill(template, id=written(p.id, conversation.reply), text=p.shown) for p in question.context)
    return fill(conversation.user, ctx=context, q=question.text)


def example_reply(question: Question, conversation: Conversation) -> str:
    form = conversation.reply
    # Data with no reference answers still needs something in the answer's place.
    answer = question.answer or " ".join(question.gold[0].text.split()[:_STAND_IN_WORDS])
    ids = [written(passage.id, form) for passage in question.gold]
    if conversation.example_form == "paper":
        return f"resp: {answer} doc ids: {' '.join(ids)}"
    values = {form.answer_field: answer, form.ids_field: ids}
    order = form.json_schema.get("properties", values) if form.json_schema else values
    return json.dumps({name: values[name] for name in order if name in values}, ensure_ascii=False)


def messages_for(question: Question, examples: list[Question], conversation: Conversation) -> Messages:
    messages = [{"role": "system", "content": conversation.system}]
    for example in examples:
        messages.append({"role": "user", "content": user_turn(example, conversation)})
        messages.append({"role": "assistant", "content": example_reply(example, conversation)})
    return [*messages, {"role": "user", "content": user_turn(question, conversation)}]
