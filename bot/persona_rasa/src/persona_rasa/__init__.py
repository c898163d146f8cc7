"""The part of persona-engine that runs in Rasa's Python 3.10 process. It never imports `persona_engine`.

`server` is the web server of `persona serve`, and `cli` runs Rasa's own commands. `tracker_store` and `lock_store`
also work under a stock `rasa run`.
"""
