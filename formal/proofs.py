"""What is proved, on which configuration, and the faults that each proof must find."""

from formal.prover import Proof
from scripts.support.edits import Edit

STREAM = "hw/primitives/tutti_stream.sv"
CHANNEL = {"kFrameWords": 2, "kChannelWords": 4, "kChannelPackets": 2}
GROUP = {"kGroupSlots": 2, "kMaxEdges": 8, "kMaxRounds": 2}
SEQUENCER = "hls/barrier/sequencer.hpp"
PHASES = "hls/switch/phase_sequencer.hpp"
CHECKER = "hls/network/frame_checker.hpp"
OUT_OF_STEP = Edit("an output does not wait for its input", PHASES, "if (!in_step) continue;", "")

PROOFS = (
    Proof(
        "short_stream",
        "a queue in LUT RAM keeps its items in order, and knows when it is full or empty",
        "stream",
        macros={"Depth": 4},
        controls=(Edit("it fills unnoticed", STREAM, "~(push & one_free)", "1'b1"),),
    ),
    Proof(
        "long_stream",
        "so does a queue in block RAM",
        "stream",
        macros={"Depth": 4},
        edits=(Edit("block RAM for all", STREAM, "MaxLutRamDepth = 64", "MaxLutRamDepth = 2"),),
        controls=(Edit("it lacks a bypass", STREAM, "~has_item | (pop & one_item)", "~has_item"),),
    ),
    Proof(
        "card_streams",
        "no kernel of the card writes to a full stream or reads an empty one",
        "card",
        header="hls/card.hpp",
        top="Card<128, 4>",
        lemmas=("arbiter",),
        abstracted=("tutti_stream", "tutti_ram", "tutti_table", "tutti_crc32c"),
        controls=(
            Edit(
                "the registrar greets without room",
                "hls/barrier/registrar.hpp",
                "owing_ != 0 && !greetings.full()",
                "owing_ != 0",
            ),
        ),
    ),
    Proof(
        "arbiter_credits",
        "the router never overfills the next card, and frees only headers that have left",
        "arbiter_credits",
        header="hls/network/arbiter.hpp",
        top="Arbiter<2>",
        cuts=("routed_q", "wants_*_q", "claims_*_q", "from_*_head_*"),
        limits=CHANNEL,
        controls=(
            Edit(
                "room for one word is enough",
                "hls/network/frame.hpp",
                "held.words <= kChannelWords - kFrameWords",
                "held.words < kChannelWords",
            ),
            Edit(
                "credits go to the other channel",
                "hls/network/arbiter.hpp",
                ".write(input % kChannels)",
                ".write((input + 1) % kChannels)",
            ),
        ),
    ),
    Proof(
        "crossbar_credits",
        "the router frees only words that have left",
        "crossbar_credits",
        header="hls/network/crossbar.hpp",
        top="Crossbar<128, 2>",
        limits=CHANNEL,
        controls=(
            Edit("words count twice", "hls/network/crossbar.hpp", "unreported_[input] = 0;", ""),
        ),
    ),
    Proof(
        "switch_credits",
        "the switch never overfills the next card",
        "switch_credits",
        header="hls/switch/phase_crossbar.hpp",
        top="PhaseCrossbar<128, 2>",
        cuts=("from_*_head_*", "from_*_has_item"),
        limits=CHANNEL,
        controls=(
            Edit("it ignores its credits", "hls/switch/phase_crossbar.hpp", "!has_room ||", ""),
        ),
    ),
    Proof(
        "barrier",
        "no barrier releases early",
        "barrier_sequencer",
        header=SEQUENCER,
        top="Sequencer",
        limits=GROUP,
        controls=(
            Edit(
                "a message marks both mailboxes",
                SEQUENCER,
                "uint32_t{arrival.run % 2 == box} << arrival.edge",
                "1U << arrival.edge",
            ),
            Edit(
                "the last run's message will do",
                SEQUENCER,
                "inbox().arrived(run_count())",
                "inbox().arrived(run_count() - 1)",
            ),
        ),
    ),
    Proof(
        "barrier_engine",
        "nor does the whole engine, among stale messages",
        "barrier_engine",
        header="formal/tops.hpp",
        top="BarrierTop<128>",
        limits=GROUP,
        depth=34,
        controls=(
            Edit(
                "stale messages count",
                "hls/barrier/mailboxes.hpp",
                "owner.generation == header.generation",
                "true",
            ),
        ),
    ),
    Proof(
        "ring_phases",
        "a switch of two ports never mixes phases",
        "switch_sequencer",
        header=PHASES,
        top="PhaseSequencer<2>",
        limits={"kMaxPhases": 4},
        macros={"Ports": 2},
        controls=(OUT_OF_STEP,),
    ),
    Proof(
        "torus_phases",
        "nor does one of four ports, with any schedule",
        "switch_sequencer",
        header=PHASES,
        top="PhaseSequencer<4>",
        limits={"kMaxPhases": 2},
        macros={"Ports": 4, "HasYPorts": 1, "AnySchedule": 1},
        depth=13,
        controls=(OUT_OF_STEP,),
    ),
    Proof(
        "whole_switch",
        "every header and word leaves the switch by its own output, in its own phase",
        "switch_whole",
        header="testbench/switch/switch_top.hpp",
        top="SwitchTop<128, 2>",
        limits={"kMaxPhases": 2, "kFrameWords": 1, "kChannelWords": 2, "kChannelPackets": 2},
        macros={"Ports": 2},
        depth=22,
        controls=(
            Edit(
                "any packet ends a message",
                "hls/switch/phase_crossbar.hpp",
                "ends && state.is_tail",
                "ends",
            ),
        ),
    ),
    Proof(
        "link",
        "a link delivers packets in order and once, whatever it loses",
        "link",
        header="formal/tops.hpp",
        top="LinkTop<256>",
        limits={"kFrameWords": 1, "kReplayFrames": 8, "kReplayWords": 8},
        edits=(
            Edit("no CRC", "hls/network/frame_sender.hpp", "crc32c(crc_, beat.data)", "0"),
            Edit("no CRC", CHECKER, "crc32c(crc_, covered)", "0"),
        ),
        depth=48,
        controls=(
            Edit("a gap is passed over", CHECKER, "believed && in_order &&", "believed &&"),
            Edit(
                "a replay starts at the wrong word",
                "hls/network/replay_buffer.hpp",
                "fetched_ = acknowledged_;",
                "fetched_.frames = acknowledged_.frames;",
            ),
        ),
    ),
)
