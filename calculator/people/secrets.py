"""Making a key, a token or a link, and showing it again to whoever lost the first answer.

A secret is derived from the server's key, the browser's connection and the form that made it, which is not
stored. So the same form shows the same secret again, and a copy of the database shows none.
"""

from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from calculator.models import Grant, RecoveryKey, keys
from calculator.web.actions import ActionForm
from calculator.web.pages import page, path_in_any_language, query, query_params
from calculator.web.submission import form_page, submit

SECRET_SHOWN_FOR = timedelta(hours=1)


class SecretForm(ActionForm):
    secret_template: str

    @property
    def seed(self) -> str:
        return keys.digest("seed", self.identity)

    def secret_from(self, seed: str) -> str:
        browser = self.session.browser
        return keys.derive("form", str(browser and browser.pk), seed)

    def find(self, secret: str) -> Grant | RecoveryKey | None:
        """What the secret opens, unless that has ended."""
        raise NotImplementedError

    def stands(self, effect: str) -> bool:
        return self.find(self.secret_from(self.seed)) is not None

    def as_shown(self, secret: str) -> str:
        return secret


def handle_secret_form(form: SecretForm) -> HttpResponse:
    """Answers with the secret's page, and not with a redirect to it."""
    done = submit(form)
    if done:
        return _secret_page(form, form.seed, is_repeat=done.is_repeat) or done
    if "shown" in form.request.GET and not form.is_bound:
        return _secret_page(form, form.request.GET["shown"]) or redirect(form.back)
    return form_page(form)


def _secret_page(form: SecretForm, seed: str, *, is_repeat: bool = False) -> HttpResponse | None:
    secret = form.secret_from(seed)
    made = form.find(secret)
    if not made or not made.made_at or made.made_at < timezone.now() - SECRET_SHOWN_FOR:
        return None
    shown_again = {**query_params(form.request, "date", "period"), "shown": seed}
    return page(
        form.request,
        form.secret_template,
        form=form,
        made=made,
        secret=form.as_shown(secret),
        is_repeat=is_repeat,
        address=path_in_any_language(form.request) + query(shown_again),  # Where the language links lead.
    )
