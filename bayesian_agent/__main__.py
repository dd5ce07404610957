from bayesian_agent.cli import main

if __name__ == "__main__":
    raise SystemExit(main(program="python -m bayesian_agent"))
