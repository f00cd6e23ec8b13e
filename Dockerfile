# The instructor's commands with their sandbox, for Windows and macOS. See docs/security.md.
FROM python:3.15-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
# Only what the package is built from: a file stays in its layer even if a later step deletes it.
COPY README.md pyproject.toml setup.cfg /source/
COPY grader /source/grader
COPY exercises /source/exercises
COPY data /source/data
RUN pip install --no-cache-dir "/source[class]" scikit-learn && rm -rf /source
# Where the kernel has no Landlock, only root can enter this directory, whatever modes the host's files have.
RUN mkdir -m 700 /private
WORKDIR /private/class
ENTRYPOINT ["grader"]
