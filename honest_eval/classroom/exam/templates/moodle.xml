<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for variants in questions %}
{% set number = loop.index %}
<question type="category">
  <category><text>top/{{ title }}/Question {{ "%02d" | format(number) }}, lesson {{ variants[0].lesson }}</text></category>
</question>
{% for question in variants %}
<question type="multichoice">
  <name><text>Question {{ number }}, variant {{ loop.index }}</text></name>
  <questiontext format="html">
    <text>{% filter forceescape %}{{ question.text | html }}{% if question.chart %}<p><img alt="{{ question.chart.words.alt }}" src="@@PLUGINFILE@@/figure.png" width="480"></p>{% endif %}{% endfilter %}</text>
    {% if question.chart %}
    <file name="figure.png" path="/" encoding="base64">{{ pictures[number, loop.index] | base64 }}</file>
    {% endif %}
  </questiontext>
  <defaultgrade>1</defaultgrade>
  <single>true</single>
  <shuffleanswers>true</shuffleanswers>
  <answernumbering>ABCD</answernumbering>
  {% for option in question.options %}
  <answer fraction="{{ 0 if option.mistake else 100 }}" format="html"><text>{{ option.text | html | forceescape }}</text></answer>
  {% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
