"""The generated packages: a learner's workspace, the class kit and the Gradescope autograder."""
