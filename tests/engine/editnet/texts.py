"""Invented documents."""

ARTICLE = """\
Flood closes the Marlow bridge

A flood closed the Marlow bridge on Tuesday after the river rose three metres in one night, \
officials said. Engineers found deep cracks in two of its stone piers during an inspection on \
Wednesday. The bridge, which was built in 1871, carries 12,000 cars a day between the two halves \
of the town.

Nobody was hurt. "We were very lucky," said the mayor. Repairs will not start until the water falls.

The council has hired a ferry for walkers and cyclists, and the first crossing left at dawn. \
Drivers face a detour of 40 kilometres through the hills, where the roads are narrow. Shops on the \
east bank have lost half of their trade since the closure. A baker said that he had thrown away \
most of his bread.

The repairs are expected to cost $4 million and take six months. The government promised to pay \
for most of the work after the mayor wrote to the transport minister. The last flood of this size \
was in 1947. More rain is forecast for the weekend.
"""

TOPICS = ("harbour", "railway", "hospital", "orchard", "library", "airport", "museum", "quarry")


def report(paragraphs_for_each_topic):
    """One section for each of TOPICS, in which no sentence is repeated."""
    return "\n\n".join(
        f"The {topic} hired {number + 10} new workers in district {number}. "
        f"Inspectors visited the {topic} {number + 2} times and found the accounts in order. "
        f"Spending on the {topic} rose by {number + 3} percent after the budget was approved. "
        f"Residents of district {number} have asked for a meeting about the {topic}."
        for topic in TOPICS
        for number in range(paragraphs_for_each_topic)
    )
