# A Prometheus rule for the loop guard's counter. Add this file to `rule_files`.
groups:
  - name: toolsift
    rules:
      - alert: AgentLoop
        # A counter's series begins at its first loop, which increase() alone would miss.
        expr: |
          sum by (toolsift_server, gen_ai_tool_name, toolsift_loop) (
            (toolsift_loops_total unless toolsift_loops_total offset 10m) or increase(toolsift_loops_total[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: "Agents are in a {{ $labels.toolsift_loop }} on {{ $labels.gen_ai_tool_name }} of {{ $labels.toolsift_server }}"
