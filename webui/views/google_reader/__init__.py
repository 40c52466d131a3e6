"""The Google Reader API, which NetNewsWire, Reeder, newsboat and others speak.

It has no specification. This differs from what FreshRSS and Miniflux serve in these ways:

- Only an app password signs in. Every call is judged by its Authorization header; `T` is ignored.
- An item is a story. A list holds one copy of it, and reading or starring a copy marks them all.
- Topics and For you are feeds (`feed/topic-3`, `feed/for-you`) that cannot be edited from here.
  Their items have ids of their own, since an app files each item under a single feed.
- Stars are clippings. Those that belong to no other feed come from `feed/clippings`.
- Muted stories are in no stream but the starred one.
- A nested folder is the label `parent/child`, and holds only its own feeds. A feed has one label
  at most, and items have no labels of their own.
- `ot`, `nt` and `ts` are compared with the time at which an item arrived, not with its date.
  With `ot`, that is the order too; without it, the order is that of publication.
  `ot` also brings older items that have joined since, such as those of a new subscription.
- `quickadd` takes a site that has no feed.
- Answers are JSON whatever `output` says, apart from `/reader/atom/`. Unknown states are empty.
"""

from webui.views.google_reader import items, subscriptions
from webui.views.google_reader.access import blueprint

__all__ = ["blueprint", "items", "subscriptions"]
