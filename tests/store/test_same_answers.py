import json
from contextlib import closing

import tieout
from tieout.store.database import Database
from tieout.store.derive import Original
from tieout.store.deriving import derive_all


def test_sqlite_and_postgresql_give_identical_answers(shared, postgres, tmp_path):
    locations, folder = (tmp_path, postgres.new_database()), shared / "data" / "us"
    items = [json.loads(line) for line in (folder / "everyday.jsonl").read_text("utf-8").splitlines()]
    needed = {name for item in items for name in item["docs"]}
    files = sorted(file for file in (folder / "filings").iterdir() if file.stem in needed)

    def load(file):
        return Original(file.stem, file.name, file.read_bytes())

    # Each filing is read once for both, as that is most of the time.
    with closing(Database(locations[0])) as first, closing(Database(locations[1])) as second:
        for _, reading in derive_all(files, load, indexed=True, ray=None):
            assert first.put(*reading) and second.put(*reading)
    searches = "tariffs", "share buybacks", "hackers steal customer data", "Which companies mention supplier finance?"

    def replies(location):
        with tieout.Library(location) as library:
            answers = [library.ask(item["question"], history=list(map(tieout.Turn, item["history"]))) for item in items]
            return answers, [library.search(words) for words in searches], library.screen("gross margin")

    (answers, hits, screen), others = map(replies, locations)
    assert (answers, hits, screen) == others
    assert sum(answer.status == "answered" for answer in answers) > 0.8 * len(items) and all(hits) and screen.blocks
