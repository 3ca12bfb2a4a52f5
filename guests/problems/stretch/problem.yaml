problem_format_version: 2025-09
name: The Best Stretch
uuid: 5d0c1f0e-7a43-4b5c-9e21-6f8b3c2d4a17
limits:
  time_limit: 0.5
  time_resolution: 0.1
