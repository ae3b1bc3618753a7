"""A printable HTML report that needs no other file. Its few words are Chinese, for pupils."""

from html import escape

from polish_cli.edits import Result, pieces
from polish_cli.text.escaping import harmless

OPENING = """<!doctype html>
<html lang="zh">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>作文润色报告</title>
<style>
@page { margin: 2cm; }
body { max-width: 42em; margin: 2em auto; padding: 0 1em; color: #1a1a1a; background: #fff;
  font: 12pt/1.9 "Songti SC", "Noto Serif CJK SC", SimSun, serif; }
h1 { font-size: 1.4em; margin: 0; }
h2 { font-size: 1.1em; margin: 1.5em 0 .5em; border-bottom: 1px solid #999; }
h2, .essay { overflow-wrap: anywhere; }
.note { color: #555; font-size: .85em; }
.essay { white-space: pre-wrap; }
ins { color: #0a6b2d; background: #e4f6e8; font-weight: bold; text-underline-offset: .25em; }
table { border-collapse: collapse; width: 100%; font-size: .85em; line-height: 1.6; }
th, td { border-bottom: 1px solid #ddd; padding: .2em .6em; text-align: left; }
tr { break-inside: avoid; }
@media print {
  body { max-width: none; margin: 0; padding: 0; }
  article + article { break-before: page; }
}
</style>
</head>
<body>
<h1>作文润色报告</h1>
<p class="note">加粗并带下划线的词语是程序建议添加的，原文一字未改。是否采用，请自己判断。</p>
"""
CLOSING = "</body>\n</html>\n"
_HEADINGS = "<thead><tr><th>添加的词语</th><th>修饰</th><th>也可以用</th></tr></thead>"


def _text(text: str) -> str:
    return escape(harmless(text))


def article(title: str, result: Result) -> str:
    """Return one essay's part of the report, which prints on a page of its own."""
    essay = "".join(
        f"<ins>{piece}</ins>" if number % 2 else piece
        for number, piece in enumerate(map(_text, pieces(result.source, result.edits)))
    ).strip("\r\n")
    rows = "".join(
        f"<tr><td>{_text(edit.text)}</td><td>{_text(edit.head)}</td>"
        f"<td>{_text('、'.join(edit.alternatives))}</td></tr>\n"
        for edit in result.edits
    )
    table = f"<table>\n{_HEADINGS}\n{rows}</table>\n" if rows else ""
    note = f"共添加 {len(result.edits)} 处。" if rows else "没有添加词语。"
    return (
        f'<article>\n<h2>{_text(title)}</h2>\n<div class="essay">{essay}</div>\n'
        f'<p class="note">{note}</p>\n{table}</article>\n'
    )
