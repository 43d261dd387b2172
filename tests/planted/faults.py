"""Mistakes that a change to a kernel could plausibly make, each with the test that must see it."""

from dataclasses import dataclass

from scripts.support.edits import Edit


@dataclass(frozen=True)
class Fault:
    edit: Edit
    test: str


def fault(kernel: str, what: str, old: str, new: str, test: str = "") -> Fault:
    """Unless another is named, the test is the kernel's own bench."""
    bench = kernel.partition("/")[2] + "_bench"
    return Fault(Edit(what, f"hls/{kernel}.hpp", old, new), test or bench)


FAULTS = {
    "queue-number": fault(
        "host/command_queues",
        "a waiting command is fetched from the entry before its own",
        "--group.waiting; fetches.write({issue.slot, group.number});",
        "--group.waiting; fetches.write({issue.slot, group.number - 1});",
    ),
    "small-ring": fault(
        "host/command_checks",
        "a staging ring of half the least size is accepted",
        "index_bits(2 * kProgressWords)",
        "index_bits(kProgressWords)",
        "dispatcher_bench",
    ),
    "read-room": fault(
        "host/read_collector",
        "a header is sent to a reader that has no room",
        "(!announced_ && out.heads.full())",
        "false",
    ),
    "early-receipt": fault(
        "host/write_planner",
        "a write that crosses a page gives two receipts",
        "burst.receipt.wanted &= cutter_.is_last();",
        "",
    ),
    "write-strobe": fault(
        "host/write_feeder",
        "the tail's strobe is used for every beat",
        "beat.last ? low_mask(burst.tail_bytes) : ~uint64_t{0}",
        "low_mask(burst.tail_bytes)",
    ),
    "old-generation": fault(
        "barrier/mailboxes",
        "a message for the slot's last owner is kept",
        "owner.generation == header.generation &&",
        "",
    ),
    "barrier-credit": fault(
        "barrier/sequencer",
        "a card sends without the last run's message",
        "if ((edges_ & ~inbox().arrived(run_count() - 1)) != 0) return suspend();",
        "",
    ),
    "fold-order": fault(
        "barrier/accumulator",
        "a fold's operands are swapped",
        "{total_, operand, step.arithmetic}",
        "{operand, total_, step.arithmetic}",
    ),
    "short-key": fault(
        "barrier/registrar",
        "only the low 32 bits of a key are compared",
        "identities_.get(slot_).key == key",
        "static_cast<uint32_t>(identities_.get(slot_).key ^ key) == 0",
    ),
    "large-grant": fault(
        "flow/flow_scheduler",
        "a grant is one word larger than the window",
        "taken() + mask + 1",
        "taken() + mask + 2",
    ),
    "lost-offer": fault(
        "flow/flow_scheduler",
        "an offer does not bring a new grant",
        "has_room || owes_grants_",
        "has_room",
    ),
    "window-wrap": fault(
        "flow/flow_buffer",
        "a window that is not aligned wraps wrongly",
        "base + (position & mask)",
        "base | (position & mask)",
    ),
    "early-write": fault(
        "flow/flow_sender",
        "a write is announced with its first word",
        "if (to_host_ && ends) host.heads",
        "if (to_host_ && words_left_ == write_.words) host.heads",
    ),
    "childless-fold": fault(
        "reduction/fold_unit",
        "a leaf folds its vector with zeros",
        "pass.childless || pass.hostless",
        "pass.hostless",
    ),
    "sticky-bit": fault(
        "reduction/float_add",
        "a long alignment loses the sticky bit",
        "significand >> distance | static_cast<uint64_t>(sticky)",
        "significand >> distance | static_cast<uint64_t>(sticky && distance < 8)",
        "fold_test",
    ),
    "landing-end": fault(
        "exchange/exchange_receiver",
        "a block may end one word beyond its landing",
        "next_.words <= landing.words",
        "next_.words <= landing.words + 1",
        "exchange_engine_bench",
    ),
    "relay-wait": fault(
        "exchange/exchange_scheduler",
        "one relayed block lets every later step go",
        "if (ends_step_) progress_.waits += exchange_step::kWaits.get(step_.peer);",
        "",
        "exchange_engine_bench",
    ),
    "send-buffer": fault(
        "exchange/exchange_scheduler",
        "reads run a frame beyond the send buffer",
        "<= kSendBufferWords - kFrameWords",
        "<= kSendBufferWords",
        "exchange_engine_bench",
    ),
    "whole-frame-put": fault(
        "put/put_splitter",
        "a put of whole frames gets an empty one more",
        "put_.words > kFrameWords",
        "put_.words >= kFrameWords",
    ),
    "foreign-put": fault(
        "put/put_receiver",
        "the words of another job's put reach the host writer",
        "if (accepted_) host.words.write(word);",
        "host.words.write(word);",
    ),
    "dateline": fault(
        "network/route",
        "a packet that goes down falls back to channel 0 after the dateline",
        "wraps || has_wrapped",
        "wraps || (has_wrapped && upward)",
        "route_test",
    ),
    "packet-credit": fault(
        "network/frame",
        "a channel is sent one packet more than it holds",
        "held.packets < kChannelPackets",
        "held.packets <= kChannelPackets",
        "arbiter_bench",
    ),
    "empty-turn": fault(
        "network/arbiter",
        "an empty packet takes a turn at the crossbar",
        "each == input && header.words != 0",
        "each == input",
    ),
    "word-credit": fault(
        "network/crossbar",
        "a packet's words are credited again with the next",
        "unreported_[input] = 0;",
        "",
    ),
    "duplicate-frame": fault(
        "network/frame_checker",
        "a frame out of order is delivered",
        "believed && in_order && has_packet",
        "believed && has_packet",
    ),
    "replay-room": fault(
        "network/replay_buffer",
        "a new frame overwrites words that are not acknowledged",
        "kReplayWords - kFrameWords - kLag",
        "kReplayWords - kLag",
        "frame_sender_bench",
    ),
    "switch-credit": fault(
        "network/frame_sender",
        "the switch's headers are never credited",
        "credits[kScheduledChannel].count(freed_scheduled.read());",
        "credits[kScheduledChannel].words += freed_scheduled.read();",
    ),
    "slow-link": fault(
        "network/link_keeper",
        "acknowledgements do not put off the timeout",
        "progressed_ |= heard.acknowledges;",
        "",
    ),
    "mixed-phases": fault(
        "switch/phase_sequencer",
        "an output connects to an input that is in an earlier phase",
        "input_phases_[feeding_end<Ports>(output, feeder)] == output_phases_[output]",
        "input_phases_[feeding_end<Ports>(output, feeder)] <= output_phases_[output]",
        "phase_switch_bench",
    ),
    "empty-message": fault(
        "switch/phase_crossbar",
        "an empty packet is credited with the words of the one before",
        "(taken.heads & input) != 0 ? FrameWords{} : leaving_[port]",
        "leaving_[port]",
        "phase_switch_bench",
    ),
}
