"""Stars from another reader become clippings.

Their text is the reader's alone. It comes in through private sources that last only as long as
the transaction, and then stays as any clipping outlives its source.
"""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from threading import Lock, Thread

from ingest.batch import Batch, Prepared, find_clues
from ingest.pipeline import Pipeline, batches
from ingest.stars import Export, Star, read_export
from personal.clippings import MAX_NOTE, MAX_TAG, MAX_TAGS
from personal.typed import one_line
from store import clippings, intake, reads, sources, star_reports
from store.articles import headlines
from store.clippings import Clipping
from store.database import Connection, Store
from store.errors import JianbaoError, UnavailableError
from store.star_reports import Report
from store.visibility import Viewer, unmuted_viewer

_BATCH = 50

_importing = Lock()  # It keeps a core busy, and the server has pages to serve.


def start_import(store: Store, reader_id: int, content: bytes, now: datetime) -> Thread:
    """Check the file, and import it in the background: a long one outlasts any request.

    Importing a file again adds only what is missing. Old stars teach the interests nothing.
    """
    if not _importing.acquire(blocking=False):
        raise UnavailableError("Another import is running. Try again in a minute.")
    try:
        export = read_export(content)
        report = Report(now, len(export.items), export.unstarred, export.unusable)
        _save(store, reader_id, report)
        thread = Thread(target=_run, args=(store, reader_id, export, report, now), daemon=True)
        thread.start()
    except BaseException:
        _importing.release()
        raise
    return thread


def _run(store: Store, reader_id: int, export: Export, report: Report, now: datetime) -> None:
    try:
        _import(store, reader_id, export, report, now)
        report.finished = True
    except JianbaoError as error:
        report.failure = (error.template, error.values)
    except Exception:  # no request is left to show it
        logging.getLogger(__name__).exception("An import of stars broke off")
        report.failure = ("Something went wrong on the server.", {})
    finally:
        _importing.release()
    with suppress(UnavailableError):  # then its silence tells
        _save(store, reader_id, report)


def _save(store: Store, reader_id: int, report: Report) -> None:
    with store.write() as db:
        report.heard = datetime.now(UTC)
        star_reports.save(db, reader_id, report)


def _import(store: Store, reader_id: int, export: Export, report: Report, now: datetime) -> None:
    pipeline = Pipeline(store)
    for some in batches(export.stars(), _BATCH):
        ready = [(star, pipeline.prepare(star.record.draft, now)) for star in some]
        report.unusable += [star.record.draft.url for star, entry in ready if not entry]
        usable = [(star, entry) for star, entry in ready if entry]
        find_clues(entry for _, entry in usable)
        with store.write() as db:
            added = _clip_all(db, unmuted_viewer(db, reader_id), usable, now)
        report.added += added
        report.known += len(usable) - added
        _save(store, reader_id, report)


def _clip_all(
    db: Connection, viewer: Viewer, stars: list[tuple[Star, Prepared]], now: datetime
) -> int:
    assert viewer.reader_id is not None
    at_links = intake.at_keys(db, {entry.article.key for _, entry in stars})
    held = {(it.key, it.title): it for it in headlines(db, viewer, (it.id for it in at_links))}
    found: list[tuple[Star, int, int]] = []
    source_ids: dict[str, int] = {}
    new = []
    for star, entry in stars:
        same = held.get((entry.article.key, entry.article.title))
        if same and (same.complete or not entry.article.complete):
            found.append((star, same.id, same.story_id))
            continue
        title = star.record.source
        if title not in source_ids:
            source_ids[title] = sources.passing_source(db, title, now).id
        new.append((star, source_ids[title], entry))
    if new:
        batch = Batch(db, [(source_id, entry) for _, source_id, entry in new])
        for star, source_id, entry in new:
            article_id, story_id, _outcome = batch.take(source_id, entry)
            if article_id and story_id:
                found.append((star, article_id, story_id))
        batch.write(now)
    added = sum(_clip(db, viewer.reader_id, *each, now) for each in found)
    for source_id in source_ids.values():
        sources.remove_source(db, source_id)
    return added


def _clip(
    db: Connection, reader_id: int, star: Star, article_id: int, story_id: int, now: datetime
) -> bool:
    """True if it is a new clipping. One that the story has takes in the labels and the note."""
    when = min(star.starred_at or star.record.draft.published or now, now)
    held = clippings.of_story(db, reader_id, story_id, article_id)
    clipping = held or Clipping(article_id, when, [], "")
    labels = filter(None, (one_line(each)[:MAX_TAG] for each in star.labels))
    tags = list(dict.fromkeys([*clipping.tags, *labels]))[:MAX_TAGS]
    note = "\n".join(map(one_line, star.note[:MAX_NOTE].splitlines()))
    note = clipping.note if note in clipping.note else f"{clipping.note}\n\n{note}".strip()
    clippings.save(db, reader_id, clipping._replace(tags=tags, note=note[:MAX_NOTE]))
    if star.read:
        reads.mark_read(db, reader_id, [story_id], when)
    return held is None
