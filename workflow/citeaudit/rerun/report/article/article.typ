// The findings' Markdown, given as its syntax tree, as a reproduction report.
#let article = json(bytes(sys.inputs.article))

#let render(node) = {
  let inner() = node.children.map(render).join()
  let kind = node.type
  if kind == "text" { node.text.replace(regex("(^|[\\s\\[(])-(\\d)"), found => found.captures.join("−")) }
  else if kind == "softbreak" { " " }
  else if kind == "code_inline" { raw(node.text) }
  else if kind == "fence" { raw(node.text.trim(), block: true) }
  else if kind == "strong" { strong(inner()) }
  else if kind == "em" { emph(inner()) }
  else if kind == "paragraph" { inner() + parbreak() }
  else if kind == "bullet_list" { list(..node.children.map(render)) }
  else if kind == "ordered_list" { enum(..node.children.map(render)) }
  else if kind == "html_block" { none }
  else if kind == "image" { figure(image(bytes(node.svg), format: "svg"), caption: inner()) }
  else if node.at("tag", default: "") == "h1" { set document(title: inner()); set par(justify: false); align(center, text(16pt, strong(inner()))) }
  else if kind == "heading" { heading(level: int(node.tag.last()) - 1, inner()) }
  else if kind == "table" {
    let (head, ..body) = node.children.map(part => part.children).flatten()
    set text(8.5pt)
    set par(justify: false)
    align(center, block(breakable: body.len() > 20, table(
      columns: head.children.len(), stroke: none, align: left, inset: (x: 4pt, y: 2.4pt),
      table.hline(), table.header(..head.children.map(cell => strong(render(cell)))), table.hline(stroke: 0.4pt),
      ..body.map(line => line.children.map(render)).flatten(), table.hline(),
    )))
  }
  else { inner() }
}

#set document(date: none)
#set page(paper: "a4", margin: (x: 2cm, y: 1.9cm), numbering: "1")
#set text(10pt, lang: "en")
#set par(justify: true, leading: 0.5em, spacing: 0.8em)
#show figure.caption: set text(8.5pt)
#show heading.where(level: 2): set text(10.5pt)
#render(article)
