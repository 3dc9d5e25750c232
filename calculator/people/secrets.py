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
        return keys.digest("seed", self.values_hash)

    def secret_from(self, seed: str) -> str:
        browser = self.session.browser
        return keys.derive("form", str(browser and browser.pk), seed)

    def find(self, secret: str) -> Grant | RecoveryKey | None:
        """What the secret opens, unless that has ended."""
        raise NotImplementedError

    def as_shown(self, secret: str) -> str:
        return secret


def handle_secret_form(form: SecretForm) -> HttpResponse:
    """Answers with the secret's page, and not with a redirect to it."""
    if not form.is_bound and "shown" in form.request.GET:
        return _secret_page(form, form.request.GET["shown"]) or redirect(form.back)
    done = submit(form)
    if done or form.is_repeat:
        return _secret_page(form, form.seed) or done or form_page(form)
    return form_page(form)


def _secret_page(form: SecretForm, seed: str) -> HttpResponse | None:
    secret = form.secret_from(seed)
    made = form.find(secret)
    if not made or not made.made_at or made.made_at < timezone.now() - SECRET_SHOWN_FOR:
        return None
    shown_again = {**query_params(form.request, "date", "period"), "shown": seed}
    return page(
        form.request,
        form.secret_template,
        form=form,
        errors=[],  # A repeat is no error here.
        made=made,
        secret=form.as_shown(secret),
        address=path_in_any_language(form.request) + query(shown_again),  # Where the language links lead.
    )
