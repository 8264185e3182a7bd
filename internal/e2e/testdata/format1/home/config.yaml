# My settings
model:
  name: claude-haiku-4-5
instructions: Answer briefly.
limits: {max_steps: 40, max_cost: 1.50}
approval:
  timeout: 10 min
  risky_words: [resign]
browser:
  args: [--disable-background-networking, --disable-component-update, --disable-sync, --disable-gpu]
  allow_private: ["127.0.0.1:18807"]  # the club
  blocked_urls: ["*.com", "*.net", "*.org", "http://127.0.0.1:18807/blocked"]
computer:
  refused_keys: alt+f4, ctrl+q
  private_apps: [Signal]
record:
  keep_days: 0
