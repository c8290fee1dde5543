# Values for the placeholders in pipeline.yaml. `python run.py paper` overrides the profile.
profile: quick
seed: 0
