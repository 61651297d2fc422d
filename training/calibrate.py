"""Shows what each threshold of the local reader would do on messages that it was not trained on."""

import argparse
from pathlib import Path

from corpus import chatter, labelled

from yishi.models import base_model
from yishi.reading.local.labels import LABELS
from yishi.reading.local.network import Guess, Network
from yishi.reading.meaning import OPENING

THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)


def opens(guess: Guess) -> float:
    return sum(chance for name, chance in guess.chances.items() if LABELS[name][1] in OPENING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chatter", type=Path, nargs="*", help="the files that train.py was given")
    network, held = Network(base_model.folder()), [example for example in labelled() if example.held_out]
    pairs = list(zip(held, network.guess([(example.text, example.replied) for example in held]), strict=True))
    real = [example.text for path in parser.parse_args().chatter for example in chatter(path) if example.held_out]
    sifted = network.guess([(text, None) for text in real if not network.is_chatter(text)])
    approvals = [(e.label == "approves", guess.chances["approves"]) for e, guess in pairs]
    openings = [(LABELS[e.label or "chat"][1] in OPENING, opens(guess)) for e, guess in pairs]
    print(f"{len(held)} labelled messages; {len(real)} of real chatter, {len(sifted)} past the sieve")
    print(f"{sum(e.label == guess.label for e, guess in pairs) / len(held):.1%} of labels right")
    print("threshold  approvals found, false  openings found, false  on chatter  top label below it")
    for least in THRESHOLDS:
        row = f"{least:9}"
        for scored in (approvals, openings):
            found = sum(right and chance >= least for right, chance in scored) / sum(right for right, _ in scored)
            row += f"{found:17.1%}{sum(chance >= least and not right for right, chance in scored):7}"
        unsure = sum(guess.chances[guess.label] < least for _, guess in pairs) / len(held)
        print(f"{row}{sum(opens(guess) >= least for guess in sifted):11}{unsure:20.1%}")


if __name__ == "__main__":
    main()
