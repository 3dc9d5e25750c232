"""Random changes to who may use three ledgers, against a plain model that shares no code with the pages.

After each step, every browser, link and token that was ever made is tried, and every record's name is read.
"""

import random
from dataclasses import dataclass, field
from itertools import count

import pytest
from django.test import RequestFactory

from calculator.models import Ledger
from calculator.web.access import grants_of
from calculator.web.wording import names_in

from ..steps import Pipeline, new_ledger, recover
from ..visitor import InProcessVisitor
from .test_people import address, people, rescue

SEEDS = range(3)  # Widen it for a longer search.
ROUNDS = 2
NONE, READ, RECORD = "none", "read", "record"
RANK = [NONE, READ, RECORD].index


@dataclass(eq=False)
class Person:
    browser: InProcessVisitor
    has_key: bool = False


@dataclass(eq=False)
class Seat:
    """Someone's place in one ledger. It keeps its name when its access ends."""

    person: Person
    name: str
    access: str
    last_access: str = NONE


@dataclass(eq=False)
class Book:
    """The model of a ledger."""

    name: str
    url: str
    owner: Person
    seats: list[Seat]
    offered_to: Person | None = None
    records: list[Seat] = field(default_factory=list)

    @property
    def id(self):
        return self.url[-37:-1]

    @property
    def members(self):
        return [seat for seat in self.seats if seat.access != NONE and seat.person is not self.owner]

    def seat_of(self, person):
        return next((seat for seat in self.seats if seat.person is person), None)

    def access_of(self, person):
        seat = self.seat_of(person)
        return seat.access if seat else NONE


@dataclass(eq=False)
class Invitation:
    url: str
    person: Person
    name: str
    opens: dict[Book, str]  # Empty once it has ended.


@dataclass(eq=False)
class Secret:
    """A token or a read-only link."""

    name: str
    value: str
    book: Book
    maker: Seat
    works: bool = True

    def try_it(self):
        if self.name == "read-only link":
            return InProcessVisitor().get(self.value).status == 200
        return Pipeline(InProcessVisitor(), self.value).get().status == 200


def address_beside(page, listing, name, text):
    (row,) = [row for row in page.html.select(f"{listing} :is(tr, li)") if name in row.text]
    (link,) = [link for link in row.select("a") if link.text.strip() == text]
    return link["href"]


def follow_beside(page, listing, name, text):
    return page.visitor.get(address_beside(page, listing, name, text))


def send(page, form, values=()):
    answer = page.submit(form, values)
    assert (answer.status, answer.errors) == (200, "")
    return answer


def mentions(text, words):
    return all(word in text for word in words)


class Office:
    """Does each step on the real pages and in the model. A step with nothing to act on does nothing."""

    def __init__(self, clock, seed):
        self.clock, self.random = clock, random.Random(seed)
        self.names = (f"Name {number}" for number in count(101))
        self.browsers, self.books, self.invitations, self.secrets = {}, [], [], []
        founder = self.newcomer()
        for name in "Census", "Labour", "Prices":
            url = new_ledger(founder.browser, name=name).url
            self.books.append(Book(name, url, founder, [Seat(founder, "Founder", RECORD)]))
        send(founder.browser.get("/en/people/me/"), "own-name", {"name": "Founder"})

    def newcomer(self):
        person = Person(InProcessVisitor())
        self.browsers[person.browser] = person
        return person

    def pick(self, choices):
        return self.random.choice(list(choices)) if choices else None

    def some(self, choices):
        return self.random.sample(choices, self.random.randint(1, len(choices)))

    def books_of(self, owner):
        return [book for book in self.books if book.owner is owner]

    def sharing(self, book):
        return book.owner.browser.get(book.url + "access/")

    def pick_member(self):
        """Half the time one on whom an offer, a link or a token hangs, if there is one."""
        members, with_more = [], []
        for book in self.books:
            for seat in book.members:
                members.append((book, seat))
                has_link = self.invitations_for(seat.person, self.books_of(book.owner))
                if book.offered_to is seat.person or has_link or self.made_by(seat.person, [book]):
                    with_more.append((book, seat))
        return self.pick(self.pick([members, with_more or members])) or (None, None)

    def open_invitations(self):
        return [each for each in self.invitations if each.opens]

    def invitations_for(self, person, books):
        return [each for each in self.invitations if each.person is person and each.opens.keys() & set(books)]

    def made_by(self, person, books):
        return [
            each for each in self.secrets if each.works and each.maker.person is person and each.book in books
        ]

    def form_for(self, book, seat, path=""):
        """One of the forms under People, where the person may be listed by their name in another ledger."""
        change = address_beside(self.sharing(book), "#grants", seat.name, "Change")
        return book.owner.browser.get(change + path)

    # Each of the next four ends something in the model, and gives the words that a page has to say of it.

    def end_invitations(self, invitations):
        words = []
        for invitation in invitations:
            words += [book.name for book in invitation.opens]
            invitation.opens = {}
        return words

    def end_offers(self, person, books):
        words = []
        for book in books:
            if book.offered_to is person:
                book.offered_to = None
                words += ["offer", book.name]
        return words

    def end_secrets(self, secrets):
        for secret in secrets:
            secret.works = False
        return [secret.name for secret in secrets]

    def end_access(self, person, books):
        for book in books:
            if book.seat_of(person):
                book.seat_of(person).access = NONE
        return self.end_offers(person, books) + self.end_invitations(self.invitations_for(person, books))

    def decide_on_theirs(self, form, form_id, person, books):
        """The tick's value, and the names of what ends with it."""
        theirs = self.made_by(person, books)
        assert mentions(form.text(f"#{form_id}"), [secret.name for secret in theirs])
        if theirs and self.random.random() < 0.6:
            return {"endTheirs": "on"}, self.end_secrets(theirs)
        return {"endTheirs": ""}, []

    def confirm_ending(self, form, form_id, person, books):
        tick, theirs = self.decide_on_theirs(form, form_id, person, books)
        ending = self.end_access(person, books)
        assert mentions(form.text("#ending"), ending)
        answer = send(form, form_id, tick)
        assert mentions(answer.text(".notice, #ended"), ending + theirs)
        return answer

    def invite(self, owner, person, name, books):
        access = self.pick([READ, RECORD, RECORD])
        if len(books) == 1:
            answer = send(self.sharing(books[0]), "new-invitation", {"name": name, "access": access})
        else:
            values = {f"ledger-{book.id}": "on" for book in books} | {"name": name, "access": access}
            answer = send(owner.browser.get("/en/people/invite/"), "invite-person", values)
        assert mentions(answer.text("#ended"), self.end_invitations(self.invitations_for(person, books)))
        link = address(answer.text("#secret"))
        self.invitations.append(Invitation(link, person, name, dict.fromkeys(books, access)))

    def invite_newcomer(self):
        owner = self.pick(self.books).owner
        self.invite(owner, self.newcomer(), next(self.names), self.some(self.books_of(owner)))

    def invite_member(self):
        book, seat = self.pick_member()
        others = [each for each in self.books_of(book.owner) if not each.seat_of(seat.person)] if book else []
        if not others:
            return
        self.invite(book.owner, seat.person, seat.name, self.some(others))

    def link_for_several(self):
        """An open one, or else a new one for all of an owner's ledgers."""
        for invitation in self.open_invitations():
            if len(invitation.opens) > 1:
                return invitation
        owner = self.pick(self.books).owner
        self.invite(owner, self.newcomer(), next(self.names), self.books_of(owner))
        return self.invitations[-1]

    def invite_again(self):
        earlier = self.link_for_several()
        book = self.pick(earlier.opens)
        self.invite(book.owner, earlier.person, earlier.name, [book])

    def continue_as(self, former, person, books):
        for book in books:
            if book.seat_of(former):
                book.seat_of(former).person = person
        for invitation in self.invitations_for(former, books):
            invitation.person = person

    def accept(self):
        invitation = self.pick(self.open_invitations())
        if not invitation:
            return
        person = invitation.person
        books = self.books_of(self.pick(invitation.opens).owner)
        if all(book.access_of(person) == NONE for book in books):
            person = self.newcomer()  # They may well have lost their browser.
            self.continue_as(invitation.person, person, books)
        send(person.browser.get(invitation.url), "accept-invitation")
        for book, access in invitation.opens.items():
            seat = book.seat_of(person)
            if seat:
                seat.access = access
            else:
                book.seats.append(Seat(person, invitation.name, access))
        invitation.opens = {}

    def admit(self):
        self.invite_newcomer()
        self.accept()

    def let_invitations_lapse(self):
        self.clock(days=8)
        self.end_invitations(self.invitations)

    def revoke_invitation(self):
        invitation = self.link_for_several()
        sharing = self.sharing(self.pick(invitation.opens))
        form = follow_beside(sharing, "#grants", f"invitation for {invitation.name}", "Revoke")
        ending = self.end_invitations([invitation])
        assert mentions(form.text("#ending"), ending)
        assert mentions(send(form, "revoke", {"endTheirs": ""}).text(".notice"), ending)

    def revoke_member(self):
        book, seat = self.pick_member()
        if not book:
            return
        form = follow_beside(self.sharing(book), "#grants", seat.name, "Revoke")
        self.confirm_ending(form, "revoke", seat.person, [book])

    def remove_from_all(self):
        book, seat = self.pick_member()
        if not book:
            return
        form = self.form_for(book, seat, "remove/")
        self.confirm_ending(form, "remove-person", seat.person, self.books_of(book.owner))

    def give_new_link(self):
        book, seat = self.pick_member()
        if not book:
            return
        person, books, opens = seat.person, self.books_of(book.owner), {}
        for invitation in self.invitations_for(person, books):
            opens |= invitation.opens
        for each in books:
            if each.access_of(person) != NONE:
                opens[each] = each.access_of(person)
        answer = self.confirm_ending(self.form_for(book, seat, "link/"), "new-person-link", person, books)
        self.invitations.append(Invitation(address(answer.text("#secret")), person, seat.name, opens))

    def let_back_in(self):
        former = []
        for book in self.books:
            books = self.books_of(book.owner)
            for seat in book.seats:
                is_member = any(each.access_of(seat.person) != NONE for each in books)
                if not is_member and not self.invitations_for(seat.person, books):
                    former.append((book, seat))
        if not former:
            return
        book, seat = self.pick(former)
        form = follow_beside(people(book.owner.browser), "#former", seat.name, "Let back in")
        ticks = {f"ledger-{each.id}": "on" if each is book else "" for each in self.books}
        link = address(send(form, "new-person-link", ticks).text("#secret"))
        self.invitations.append(Invitation(link, seat.person, seat.name, {book: seat.last_access}))

    def change_access(self):
        book, seat = self.pick_member()
        if not book:
            return
        person, form, ending = seat.person, self.form_for(book, seat), []
        access = self.pick([each for each in (NONE, READ, READ, RECORD) if each != seat.access])
        values = {f"ledger-{book.id}": access}
        if RANK(access) < RANK(seat.access):
            tick, ending = self.decide_on_theirs(form, "change-person", person, [book])
            values |= tick
            ending += self.end_access(person, [book])
        seat.access = access
        assert mentions(send(form, "change-person", values).text(".notice"), ending)

    def correct_name(self):
        book, seat = self.pick_member()
        if not book:
            return
        name, books = next(self.names), self.books_of(book.owner)
        send(self.form_for(book, seat), "change-person", {"name": name})
        for each in books:
            if each.seat_of(seat.person):
                each.seat_of(seat.person).name = name
        for invitation in self.invitations_for(seat.person, books):
            invitation.name = name

    def leave(self):
        book, seat = self.pick_member()
        if not book:
            return
        send(seat.person.browser.get(book.url + "leave/"), "leave-ledger")
        self.end_access(seat.person, [book])

    def offer(self):
        book, seat = self.pick_member()
        if not book or book.offered_to is seat.person:
            return
        send(follow_beside(self.sharing(book), "#grants", seat.name, "Hand over"), "offer-ledger")
        book.offered_to = seat.person

    def change_owner(self, book, person):
        book.owner, book.offered_to = person, None
        book.seat_of(person).access = RECORD
        for invitation in self.invitations:
            invitation.opens.pop(book, None)

    def take_over(self):
        book = self.pick([book for book in self.books if book.offered_to])
        if not book:
            return
        self.make_secret(book)  # For a later step to end with its maker's access.
        send(book.offered_to.browser.get(book.url + "handover/"), "take-over")
        self.change_owner(book, book.offered_to)

    def hand_over(self):
        self.offer()
        self.take_over()

    def rescue(self):
        """By the owner in a new browser, or by someone new."""
        book, person = self.pick(self.books), self.newcomer()
        seat, link = book.seat_of(book.owner), rescue(book)
        if self.pick([True, False]):
            seat.access, seat = NONE, Seat(person, next(self.names), RECORD)
            book.seats.append(seat)
        send(person.browser.get(link), "accept-invitation", {"name": seat.name})
        seat.person = person
        self.change_owner(book, person)
        self.invitations.append(Invitation(link, person, seat.name, {}))

    def make_key(self):
        """The owner goes on in a new browser, which the key opens. Another key disconnects the earlier ones."""
        owner = self.pick([book for book in self.books if book.offered_to] or self.books).owner
        form = owner.browser.get("/en/data/")
        answer = send(form, "new-recovery-key")
        if owner.has_key:
            for book in self.books_of(owner):
                ending = self.end_offers(book.offered_to, [book]) if book.offered_to else []
                assert mentions(form.text(".offer-ends"), ending)
                assert mentions(answer.text(".offer-ends"), ending)
        for browser, person in self.browsers.items():
            if person is owner and browser is not owner.browser:
                self.browsers[browser] = None
        owner.browser, owner.has_key = InProcessVisitor(), True
        self.browsers[owner.browser] = owner
        recover(owner.browser, answer.text("#secret"))

    def make_secret(self, book=None):
        book = book or self.pick(self.books)
        if self.pick([True, True, False]):
            name = next(self.names)
            value = send(self.sharing(book), "new-api-token", {"name": name}).text("#secret")
        else:
            name, value = (
                "read-only link",
                address(send(self.sharing(book), "new-share-link").text("#secret")),
            )
        self.end_secrets([each for each in self.secrets if (each.book, each.name) == (book, name)])
        self.secrets.append(Secret(name, value, book, book.seat_of(book.owner)))

    def record(self):
        """Everyone who can leaves one record, to bear their name."""
        for book in self.books:
            for seat in book.seats:
                if seat.access != NONE:
                    seat.last_access = seat.access
                if seat.access == RECORD and seat not in book.records:
                    page = seat.person.browser.get(book.url)
                    send(page, "add-entry", {"label": "Counts", "epsilon": "0.01", "state": "released"})
                    book.records.append(seat)

    def expected_roles(self, person):
        roles = {}
        for book in self.books:
            if book.access_of(person) != NONE:
                role = "owner" if book.owner is person else book.access_of(person)
                roles[book.name] = role, book.offered_to is person
        return roles

    def check_browsers(self):
        """By the gate that every page of a ledger uses, which is much quicker than those pages."""
        for browser, person in self.browsers.items():
            request, roles = RequestFactory().get("/"), {}
            request.COOKIES = browser.cookies
            for grant in grants_of(request):
                roles[grant.ledger.name] = grant.role.name.lower(), grant.has_transfer_offer
            assert roles == self.expected_roles(person)

    def check_browsers_on_the_pages(self):
        """Whoever lost a ledger by a rescue is led to the list, and told so."""
        statuses = {NONE: (302, 303, 404), READ: (403,), RECORD: (200,)}
        for browser, person in self.browsers.items():
            for book in self.books:
                page = browser.request("GET", book.url + "import/", follow=False)
                assert page.status in statuses[book.access_of(person)]

    def check(self):
        self.check_browsers()
        for invitation in self.invitations:
            page = InProcessVisitor().get(invitation.url)
            assert page.status == (200 if invitation.opens else 404), invitation.name
            if invitation.opens:
                offered = {book for book in self.books if book.name in page.text(".facts")}
                assert offered == set(invitation.opens), invitation.name
        for secret in self.secrets:
            assert secret.try_it() == secret.works, secret.name
        for book in self.books:
            ledger = Ledger.objects.get(pk=book.id)
            names, entries = names_in(ledger), ledger.entries.order_by("number")
            assert [names[entry.recorded_by_id] for entry in entries] == [seat.name for seat in book.records]

    def steps(self):
        """Each kind, in a new order."""
        steps = [self.admit, self.admit, self.invite_newcomer, self.invite_member, self.invite_member]
        steps += [self.invite_again, self.accept, self.accept, self.let_invitations_lapse]
        steps += [self.revoke_invitation, self.revoke_member, self.remove_from_all, self.leave]
        steps += [self.give_new_link, self.let_back_in, self.change_access, self.correct_name]
        steps += [self.offer, self.offer, self.take_over, self.rescue, self.make_key, self.make_secret]
        self.random.shuffle(steps)
        return [self.admit, self.hand_over, *steps]


@pytest.mark.parametrize("seed", SEEDS)
def test_access_and_names_follow_the_model(db, clock, seed):
    office = Office(clock, seed)
    for _ in range(ROUNDS):
        for step in office.steps():
            print(step.__name__)  # Shown if the test fails.
            step()
            office.record()
            office.check()
    office.check_browsers_on_the_pages()
