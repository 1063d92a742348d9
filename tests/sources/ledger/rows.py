import json


def row(name, game="g1", levels=1, win=3, *, minute=0, tier="agent", cost=None, estimate=None, outcome=None, **fields):
    return {
        "run_id": f"{game}__{name}",
        "game": game,
        "tier": tier,
        "started_at": f"2026-06-26T08:{minute:02}:00Z",
        "ended_at": f"2026-06-26T08:{minute:02}:30Z",
        "model_config": {"resolved_model": "m1", "claude_code_version": "2.1", "effort": "high"},
        "transcript": {"cost_usd": cost, "cost_usd_estimated": estimate, "tokens": {"total": 1000}},
        "outcome": {
            "levels": levels,
            "win": win,
            "audit": {"clean": True, "findings": []},
            "replay_verified": True,
            "openworld_roundtrip": {"pass": True},
            "actions": [[1], [6, 10, 20], [4]],
            **(outcome or {}),
        },
        **fields,
    }


def lines(*rows):
    return b"".join(json.dumps(each).encode() + b"\n" for each in rows)
