from django.urls import include, path

from calculator.people.forms.sharing import LinkForm, TokenForm
from calculator.people.views import data, directory, sharing

of_one_ledger = [
    path("access/", sharing.access, name="ledger-access"),
    path("link/", sharing.new_secret, {"form_class": LinkForm}, name="new-share-link"),
    path("token/", sharing.new_secret, {"form_class": TokenForm}, name="new-api-token"),
    path("invitation/", sharing.invite, name="new-invitation"),
    path("access/<int:number>/end/", sharing.revoke, name="revoke"),
    path("access/<int:number>/offer/", sharing.offer, name="offer-ledger"),
    path("handover/", sharing.take_over, name="take-over"),
    path("handover/end/", sharing.end_offer, name="end-offer"),
    path("leave/", sharing.leave, name="leave-ledger"),
]

urlpatterns = [
    path("ledgers/<uuid:pk>/", include(of_one_ledger)),
    path("people/", directory.index, name="people"),
    path("people/invite/", directory.invite, name="invite-person"),
    path("people/me/", directory.own_name, name="own-name"),
    path("people/<int:number>/", directory.change, name="change-person"),
    path("people/<int:number>/link/", directory.new_link, name="new-person-link"),
    path("people/<int:number>/remove/", directory.remove, name="remove-person"),
    path("invitation/", sharing.accept_invitation, name="accept-invitation"),
    path("data/", data.index, name="data"),
    path("data/sign-out/", data.sign_out, name="sign-out"),
    path("data/browsers/<uuid:browser>/disconnect/", data.disconnect, name="disconnect"),
    path("data/delete/", data.delete_everything, name="delete-everything"),
    path("data/key/", data.new_key, name="new-recovery-key"),
    path("data/key/download/", data.download_key, name="download-key"),
    path("data/recover/", data.recover, name="recover"),
    path("data/recover/aside/", data.leave_aside, name="leave-aside"),
    path("data/recover/join/", data.join, name="confirm-join"),
]
