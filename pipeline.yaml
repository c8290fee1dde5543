# The workbook's Ploomber DAG. Each notebook lists what it reads as `upstream` in its parameters cell.
# docs/workbook.md says how to add one.
executor: {dotted_path: helpers.workbook.build.Notebooks}
on_render: helpers.workbook.build.mark_stale

tasks:
  - source: notebooks/00_data.ipynb
    product: "{{root}}/output/{{profile}}/00_data/notebook.ipynb"
    params: &common {profile: "{{profile}}", seed: "{{seed}}"}

  - source: notebooks/41_detection_baselines.ipynb
    product: "{{root}}/output/{{profile}}/41_detection_baselines/notebook.ipynb"
    params: *common
  - source: notebooks/42_similarity_baselines.ipynb
    product: "{{root}}/output/{{profile}}/42_similarity_baselines/notebook.ipynb"
    params: *common
  - source: notebooks/43_number_of_posts.ipynb
    product: "{{root}}/output/{{profile}}/43_number_of_posts/notebook.ipynb"
    params: *common

  # Runs last wherever it stands here, as it reads every task numbered below 90.
  - source: notebooks/99_report.ipynb
    product: "{{root}}/output/{{profile}}/99_report/notebook.ipynb"
    params: *common
