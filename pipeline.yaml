# The workbook's Ploomber DAG. Each notebook lists what it reads as `upstream` in its parameters cell.
# docs/workbook.md says how to add one.
executor: {dotted_path: helpers.workbook.build.Notebooks}
on_render: helpers.workbook.build.mark_stale

tasks:
  - source: notebooks/00_data.ipynb
    product: "{{root}}/output/{{profile}}/00_data/notebook.ipynb"
    params: &common {profile: "{{profile}}", seed: "{{seed}}"}

  - source: notebooks/10_network.ipynb
    product: "{{root}}/output/{{profile}}/10_network/notebook.ipynb"
    params: *common

  - source: notebooks/11_detection.ipynb
    product: "{{root}}/output/{{profile}}/11_detection/notebook.ipynb"
    params: *common
  - source: notebooks/12_default.ipynb
    product: "{{root}}/output/{{profile}}/12_default/notebook.ipynb"
    params: *common
  - source: notebooks/13_case_study.ipynb
    product: "{{root}}/output/{{profile}}/13_case_study/notebook.ipynb"
    params: *common
  - source: notebooks/14_timeline.ipynb
    product: "{{root}}/output/{{profile}}/14_timeline/notebook.ipynb"
    params: *common
  - source: notebooks/15_stories.ipynb
    product: "{{root}}/output/{{profile}}/15_stories/notebook.ipynb"
    params: *common
  - source: notebooks/20_training.ipynb
    product: "{{root}}/output/{{profile}}/20_training/notebook.ipynb"
    params: *common
  - source: notebooks/21_weights.ipynb
    product: "{{root}}/output/{{profile}}/21_weights/notebook.ipynb"
    params: *common
  - source: notebooks/22_thresholds.ipynb
    product: "{{root}}/output/{{profile}}/22_thresholds/notebook.ipynb"
    params: *common
  - source: notebooks/23_construction.ipynb
    product: "{{root}}/output/{{profile}}/23_construction/notebook.ipynb"
    params: {<<: *common, alone: true}
  - source: notebooks/24_neighbourhood.ipynb
    product: "{{root}}/output/{{profile}}/24_neighbourhood/notebook.ipynb"
    params: {<<: *common, alone: true}
  - source: notebooks/25_long_training.ipynb
    product: "{{root}}/output/{{profile}}/25_long_training/notebook.ipynb"
    params: {<<: *common, resources_: {curves: figures/long/curves.csv}}

  - source: notebooks/30_heartbeat.ipynb
    product: "{{root}}/output/{{profile}}/30_heartbeat/notebook.ipynb"
    params: *common
  - source: notebooks/31_heartbeat_settings.ipynb
    product: "{{root}}/output/{{profile}}/31_heartbeat_settings/notebook.ipynb"
    params: *common
  - source: notebooks/32_topic_baselines.ipynb
    product: "{{root}}/output/{{profile}}/32_topic_baselines/notebook.ipynb"
    params: *common
  - source: notebooks/33_trends_default.ipynb
    product: "{{root}}/output/{{profile}}/33_trends_default/notebook.ipynb"
    params: *common
  - source: notebooks/34_topic_times.ipynb
    product: "{{root}}/output/{{profile}}/34_topic_times/notebook.ipynb"
    params: {<<: *common, alone: true}

  - source: notebooks/40_matching.ipynb
    product: "{{root}}/output/{{profile}}/40_matching/notebook.ipynb"
    params: *common
  - source: notebooks/41_detection_baselines.ipynb
    product: "{{root}}/output/{{profile}}/41_detection_baselines/notebook.ipynb"
    params: *common
  - source: notebooks/42_similarity_baselines.ipynb
    product: "{{root}}/output/{{profile}}/42_similarity_baselines/notebook.ipynb"
    params: *common
  - source: notebooks/43_number_of_posts.ipynb
    product: "{{root}}/output/{{profile}}/43_number_of_posts/notebook.ipynb"
    params: *common

  - source: notebooks/50_retrieval.ipynb
    product: "{{root}}/output/{{profile}}/50_retrieval/notebook.ipynb"
    params: {<<: *common, alone: true}
  - source: notebooks/51_streaming.ipynb
    product: "{{root}}/output/{{profile}}/51_streaming/notebook.ipynb"
    params: {<<: *common, alone: true}

  - source: notebooks/60_timing.ipynb
    product: "{{root}}/output/{{profile}}/60_timing/notebook.ipynb"
    params: {<<: *common, alone: true}

  - source: notebooks/70_scorecard.ipynb
    product: "{{root}}/output/{{profile}}/70_scorecard/notebook.ipynb"
    params: *common

  # Runs last wherever it stands here, as it reads every task numbered below 90.
  - source: notebooks/99_report.ipynb
    product: "{{root}}/output/{{profile}}/99_report/notebook.ipynb"
    params: *common
