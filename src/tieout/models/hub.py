"""A model's files, from a folder or from Hugging Face."""

from collections.abc import Sequence
from pathlib import Path

from tieout.core.errors import ModelError


def find_file(name: str, choices: Sequence[str], setting: str) -> Path:
    """The first of `choices` that a folder or a Hugging Face model has. One that is cached costs no network call."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        for choice in choices:
            if (folder / choice).is_file():
                return folder / choice
        raise ModelError(f"{folder} has no {Path(choices[-1]).name}: set {setting} to a folder that has one.")
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        cached = [try_to_load_from_cache(name, choice) for choice in choices]
    except HFValidationError as error:
        raise ModelError(f"{name} is neither a folder nor a Hugging Face name: correct {setting}.") from error
    return next((Path(path) for path in cached if isinstance(path, str)), None) or _download(name, choices, setting)


def _download(name: str, choices: Sequence[str], setting: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for choice in choices:
        try:
            return Path(hf_hub_download(name, choice))
        except RemoteEntryNotFoundError:
            continue
        except Exception as error:  # the hub passes on the errors of its HTTP and storage clients
            raise ModelError(
                f"The model {name} could not be downloaded from Hugging Face: check its name and the network, "
                f"or set {setting} to a folder that holds it."
            ) from error
    raise ModelError(f"{name} has no {Path(choices[-1]).name}: set {setting} to a model that has one.")
