"""Text that is the same for everyone in a language is rendered only once."""

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.templatetags.i18n import do_translate
from django.utils.translation import get_language

register = template.Library()


class OnceNode(template.Node):
    child_nodelists = ()  # It holds no {% block %}, so {% extends %} need not search it on each request.

    def __init__(self, nodelist: NodeList, *variants: FilterExpression) -> None:
        self.nodelist = nodelist
        self.variants = variants
        self.rendered: dict[object, str] = {}

    def render(self, context: template.Context) -> str:
        key = (
            context.get("language") or get_language(),
            *[variant.resolve(context) for variant in self.variants],
        )
        if key not in self.rendered:
            self.rendered[key] = self.nodelist.render(context)
        return self.rendered[key]


@register.tag
def once(parser: Parser, token: Token) -> OnceNode:
    """{% once [variant …] %}…{% endonce %}. All visitors share the output, so nothing of theirs goes inside."""
    nodelist = parser.parse(["endonce"])
    parser.delete_first_token()
    return OnceNode(nodelist, *map(parser.compile_filter, token.split_contents()[1:]))


@register.tag
def translate(parser: Parser, token: Token) -> template.Node:
    """Django's tag, remembered when its whole argument is a quoted string."""
    node = do_translate(parser, token)
    return OnceNode(NodeList([node])) if token.contents.endswith('"') else node
