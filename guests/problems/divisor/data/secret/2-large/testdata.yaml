on_reject: break
accept_score: 70
range: 0 70
grader_flags: min
