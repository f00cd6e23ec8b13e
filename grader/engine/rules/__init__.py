"""Static analysis of the code that a part reaches, for `Part.forbid` and `Part.max_loop_depth`.

A false violation is a wrong grade, and the rules are not a security boundary. So whatever the analysis cannot resolve
breaks no rule.
"""
