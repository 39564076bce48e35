# Each entry is one argument of create_tasks. `done` holds the result of work that is already finished,
# and `script` what happens to the agent that takes the task: see `Script` in job.py.
- key: brief
  subject: Write the launch brief for online ordering
  labels: [product]
  description: |
    The bakery takes orders by phone and loses about one in ten. We want customers to
    **order and pay online** and collect at a set time.

    - One shop, collection only; delivery comes later
    - Orders close at 20:00 for the next morning
    - Staff work from a single screen in the kitchen
  done: Agreed. Delivery and gift cards are out of scope.
- key: repo
  subject: Set up the repository and CI
  labels: [infra]
  description: Lint, type check and tests on every push. Keep a run under five minutes.
  done: CI takes 2 min 40 s with caching.
- key: schema
  subject: Design the database schema
  blocked_by: [brief]
  labels: [backend]
  description: |
    | Table | Holds |
    |---|---|
    | `product` | name, price in pence, allergens |
    | `slot` | a collection time and its capacity |
    | `order` | customer, slot, status |
    | `order_line` | product, quantity, price when ordered |
  done: Prices are integers, and are copied onto each order line.
- key: wireframes
  subject: Sketch the ordering flow
  blocked_by: [brief]
  labels: [design]
  description: Menu, basket, collection time, payment, confirmation. Phone screens first.
  done: Five screens. The basket stays in view as a bar at the bottom.
- key: skeleton
  subject: Scaffold the API service
  blocked_by: [repo]
  labels: [backend]
  description: Migrations, settings from the environment, JSON logs and a `/healthz` route.
  done: "`make dev` starts it on a seeded database."
- key: components
  subject: Build the shared UI components
  blocked_by: [repo]
  labels: [frontend]
  description: Button, field, quantity stepper, price and sheet, each usable from the keyboard.
  done: All five pass the contrast check in both themes.
- key: staging
  subject: Provision the staging environment
  blocked_by: [repo]
  labels: [infra]
  description: One small machine and a managed database, deployed on each merge to `main`.
  done: Deploys take about 90 s and roll back by themselves on a failed health check.

- key: menu
  subject: Menu
  labels: [epic]
  description: Customers can browse today's range. Check the whole page on a phone before closing this.
- key: products-api
  subject: Serve products and categories
  parent: menu
  blocked_by: [schema, skeleton]
  labels: [backend]
  description: "`GET /products`, grouped by category, leaving out whatever is sold out."
  done: Cached for 30 s, and cleared when stock changes.
- key: import-range
  subject: Import the range from the spreadsheet
  parent: menu
  blocked_by: [products-api]
  labels: [data]
  description: 64 products. Prices are typed in several ways, such as `£3.20`, `3.2` and `320p`.
  script:
    question: Row 41, the wedding cake, gives its price as “ask”. What should the menu do with it?
    choices: [Leave it out, Show it with our phone number]
- key: menu-page
  subject: Build the menu page
  parent: menu
  blocked_by: [products-api, wireframes]
  priority: 1
  labels: [frontend]
  description: |
    - [x] Agree the card layout
    - [ ] Category tabs that stick to the top
    - [ ] A sold-out state
    - [ ] Placeholders while photos load
  script:
    permission: npm install blurhash
- key: allergens
  subject: Show allergens on every product
  parent: menu
  blocked_by: [import-range, menu-page]
  priority: 0
  labels: [frontend, legal]
  description: Show them **before** the product goes into the basket, in words and not only as icons.

- key: accounts
  subject: Customer accounts
  labels: [epic]
  description: Signing in is optional. A guest must always be able to order.
- key: email
  subject: Set up outgoing email
  blocked_by: [repo]
  labels: [infra]
  description: SPF, DKIM and a bounce address. On staging, catch every message.
  done: Staging mail goes to a catch-all inbox.
- key: sign-in
  subject: Sign in by email link
  parent: accounts
  blocked_by: [skeleton, email]
  labels: [backend, security]
  description: |
    No passwords. A link works **once** and for 15 minutes.

    > Answer the same way whether or not the address has an account.
- key: sign-in-page
  subject: Build the sign-in screens
  parent: accounts
  blocked_by: [sign-in]
  labels: [frontend]
  description: Ask for the address, say to check the inbox, and handle an expired link.
- key: delete-account
  subject: Let customers delete their account
  parent: accounts
  blocked_by: [sign-in-page]
  priority: 3
  labels: [backend, legal]
  description: Keep the order totals for the books, and remove the name and address from them.

- key: checkout
  subject: Checkout
  priority: 1
  labels: [epic]
  description: From a full basket to a paid order in under a minute.
- key: basket
  subject: Keep the basket on the server
  parent: checkout
  blocked_by: [schema, skeleton]
  priority: 1
  labels: [backend]
  description: It survives a reload, and joins the account's basket when a guest signs in.
- key: slots
  subject: Book collection slots without overselling
  parent: checkout
  blocked_by: [schema, skeleton]
  priority: 1
  labels: [backend]
  description: |
    Twelve orders a quarter of an hour. Take the place in one statement:

    ```sql
    UPDATE slot SET booked = booked + 1
    WHERE id = $1 AND booked < capacity;
    ```
  script:
    review: A place is now taken in one statement, so two customers cannot both get the last one.
    edits:
      - path: src/slots.py
        before: |
          from bakery.db import connection


          def book(slot_id: int) -> None:
              slot = connection.one("SELECT * FROM slot WHERE id = %s", slot_id)
              if slot.booked < slot.capacity:
                  connection.run("UPDATE slot SET booked = %s", slot.booked + 1)
        after: |
          from bakery.db import connection

          TAKE = "UPDATE slot SET booked = booked + 1 WHERE id = %s AND booked < capacity"


          class SlotFull(Exception):
              pass


          def book(slot_id: int) -> None:
              # One statement, or two customers could both get the last place.
              if connection.run(TAKE, slot_id).rowcount == 0:
                  raise SlotFull(slot_id)
      - path: tests/test_slots.py
        after: |
          def test_the_last_place_goes_to_one_customer(slot, customers):
              outcomes = customers.all_book(slot)
              assert outcomes.count("booked") == slot.capacity
- key: payments
  subject: Take card payments
  parent: checkout
  blocked_by: [basket]
  priority: 0
  labels: [backend, payments]
  description: Use the provider's hosted form, so that no card number reaches our servers.
- key: webhooks
  subject: Handle payment webhooks exactly once
  parent: checkout
  blocked_by: [payments]
  priority: 1
  labels: [backend, payments]
  description: |
    Webhooks arrive late, twice and out of order.

    1. Check the signature.
    2. Store the event's id under a unique index.
    3. Only ever move an order forward.
- key: checkout-page
  subject: Build the checkout page
  parent: checkout
  blocked_by: [payments, slots]
  labels: [frontend]
  description: One page for the slot, the contact details and the payment. Keep what was typed after an error.
- key: receipt
  subject: Email the receipt
  parent: checkout
  blocked_by: [payments, email]
  labels: [backend]
  description: The items, the tax, the collection time and a four-letter code to say at the counter.

- key: kitchen
  subject: Kitchen screen
  labels: [epic]
  description: It runs all day on a tablet, and is worked with floury hands.
- key: staff
  subject: Add staff roles
  parent: kitchen
  blocked_by: [skeleton]
  labels: [backend, security]
  description: Bakers see the orders. Only managers give refunds or change prices.
  script:
    failure: |
      The check exited with status 1.

      Simulated failure: test_a_baker_cannot_refund expected 403, and got 200.
- key: queue
  subject: Show the live order queue
  parent: kitchen
  blocked_by: [staff, components]
  labels: [frontend]
  description: Ordered by slot, with large buttons for *ready* and *collected*. It reconnects by itself.
- key: bake-list
  subject: Print the nightly bake list
  parent: kitchen
  blocked_by: [staff]
  labels: [backend]
  description: At 20:05, the totals for each product on one sheet of A4.
- key: refunds
  subject: Refund an order from the queue
  parent: kitchen
  blocked_by: [queue]
  labels: [payments]
  description: The whole order or one line. A full refund frees the slot.

- key: e2e
  subject: Test ordering from end to end
  blocked_by: [checkout, menu]
  labels: [testing]
  description: As a guest and signed in, with a declined card, and with a slot that fills up mid-payment.
- key: load
  subject: Load-test the evening rush
  blocked_by: [checkout]
  labels: [testing, infra]
  description: 200 customers in the ten minutes before 20:00. No slot may be oversold.
- key: security
  subject: Review sessions and permissions
  blocked_by: [accounts, kitchen]
  priority: 1
  labels: [security]
  description: Try every staff route as a customer, and another customer's order by its id.
- key: backups
  subject: Rehearse restoring a backup
  blocked_by: [staging]
  labels: [infra]
  description: Restore last night's backup to an empty database, and write down how long it took.
- key: alerts
  subject: Alert on failed payments
  blocked_by: [checkout]
  labels: [infra]
  description: Raise an alert when more than 5% fail in ten minutes, or a webhook is five minutes late.
- key: production
  subject: Provision production
  blocked_by: [backups]
  labels: [infra]
  description: The same as staging, with the live payment keys.
- key: launch
  subject: Launch online ordering
  blocked_by: [production, e2e, load, alerts, security]
  priority: 0
  labels: [product]
  description: Open with half the slots for the first week. Keep answering the phone.

- key: loyalty
  subject: Add a loyalty card
  blocked_by: [accounts]
  hold: Waiting for a decision on the discount
  priority: 3
  labels: [product]
  description: Every tenth loaf free, or 5% off everything? Lift the hold, and an agent will take this.
- key: privacy
  subject: Write the privacy notice
  priority: 3
  labels: [legal, docs]
  description: What we keep, for how long, and whom to write to. One page, in plain words.
- key: flaky
  subject: Fix the date test that fails at midnight
  priority: 3
  labels: [bug, testing]
  description: "`test_next_opening_day` reads the real clock. Pass the time in."
- key: favicon
  subject: Add the icon and the link preview
  priority: 4
  labels: [design]
  description: The wheat mark, legible at 16 pixels.
